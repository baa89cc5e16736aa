package io.rankwire.internal.bootstrap;

import io.rankwire.internal.os.Interfaces;
import io.rankwire.internal.os.Platform;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The name and addresses of the machine that this process runs on. */
public final class Machine {
    private Machine() {}

    /** The kernel's name for this host. On Linux no name server is asked, since one may be slow or wrong. */
    public static String name() {
        try {
            return Platform.LINUX
                    ? Files.readString(Path.of("/proc/sys/kernel/hostname")).strip()
                    : InetAddress.getLocalHost().getHostName();
        } catch (IOException e) {
            return "localhost";
        }
    }

    static String name(Settings settings) {
        String given = settings.get(JobSettings.HOST_NAME);
        return given.isEmpty() ? name() : given;
    }

    /** Equal for two processes exactly when they can reach each other over loopback. */
    public static String loopbackIdentity() throws IOException {
        if (!Platform.LINUX) return name();
        return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip()
                + Files.readSymbolicLink(Path.of("/proc/self/ns/net"));
    }

    /** The addresses at which other machines might reach this one, IPv4 first. */
    static List<String> addresses() throws IOException {
        List<String> first = new ArrayList<>();
        List<String> second = new ArrayList<>();
        for (NetworkInterface device : Interfaces.connected()) {
            for (InetAddress address : Collections.list(device.getInetAddresses())) {
                if (address instanceof Inet4Address) first.add(address.getHostAddress());
                else if (!address.isLinkLocalAddress())
                    second.add(address.getHostAddress().replaceAll("%.*", ""));
            }
        }
        first.addAll(second);
        return first;
    }

    /** Whether {@code host} is written as loopback. A name that only resolves to it, here, does not count. */
    public static boolean isLoopback(String host) {
        return host.equalsIgnoreCase("localhost") || host.equals("::1") || host.matches("127(\\.\\d{1,3}){3}");
    }
}
