package io.rankwire.internal.os;

import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** This host's network interfaces. */
public final class Interfaces {
    /** The destination {@code ::/0}. */
    private static final String ANY_IPV6 = "00000000000000000000000000000000 00 ";

    private Interfaces() {}

    /**
     * Those that carry traffic, with loopback. Java's "up" alone is not enough: Linux grants it up to a second after the
     * carrier appears, and a new container's process starts sooner.
     */
    public static List<NetworkInterface> connected() throws IOException {
        List<NetworkInterface> found = new ArrayList<>();
        for (NetworkInterface link : Collections.list(NetworkInterface.getNetworkInterfaces())) {

            if (link.isUp() || attribute(link.getName(), "carrier").equals("1")) found.add(link);
        }
        return found;
    }

    /** Whether a default route leaves through the interface. */
    public static boolean isDefaultRoute(String name) {
        if (kernelFile("/proc/net/route").contains("\n" + name + "\t00000000\t")) return true;
        for (String route : kernelFile("/proc/net/ipv6_route").split("\n", -1)) {
            if (route.startsWith(ANY_IPV6) && route.endsWith(" " + name)) return true;
        }
        return false;
    }

    /** An interface's attribute in sysfs; empty where the system or the driver does not say. */
    public static String attribute(String name, String attribute) {
        return kernelFile("/sys/class/net/" + name + "/" + attribute);
    }

    /** Empty where the system has no such file. */
    public static String kernelFile(String path) {
        try {
            return Files.readString(Path.of(path)).strip();
        } catch (IOException unknown) {
            return "";
        }
    }
}
