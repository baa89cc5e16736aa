package io.rankwire.internal.control;

import io.rankwire.internal.os.Interfaces;
import io.rankwire.internal.os.Platform;
import io.rankwire.internal.settings.DeviceFilter;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.NetworkSettings;
import io.rankwire.internal.settings.Settings;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.Proxy;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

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
    static List<String> addresses(Settings settings) throws IOException {
        DeviceFilter filter = settings.get(NetworkSettings.NET_DEVICES);
        List<InetAddress> allowed = allowedAddresses(filter);
        if (allowed.isEmpty() && !filter.allowsAll() && !filter.demands("lo")) {
            throw new IOException(NetworkSettings.NET_DEVICES.variable() + "="
                    + settings.text(NetworkSettings.NET_DEVICES) + " leaves none of this host's interfaces");
        }
        return allowed.stream().map(InetAddress::getHostAddress).toList();
    }

    /** Where a job of several machines listens: everywhere, or on loopback and the interfaces that the user allows. */
    public static List<InetAddress> listenAddresses(Settings settings) throws IOException {
        DeviceFilter filter = settings.get(NetworkSettings.NET_DEVICES);
        if (filter.allowsAll()) return List.of(new InetSocketAddress(0).getAddress());
        Set<InetAddress> addresses = new LinkedHashSet<>();
        addresses.add(InetAddress.ofLiteral(Token.LOOPBACK));
        addresses.add(InetAddress.getLoopbackAddress());
        for (InetAddress address : allowedAddresses(filter)) {
            if (canListenOn(address)) addresses.add(address);
        }
        return List.copyOf(addresses);
    }

    /** Not on another machine's address, nor on an IPv6 one that the kernel is still checking for duplicates. */
    static boolean canListenOn(InetAddress address) {
        try (var socket = new Socket(Proxy.NO_PROXY)) {
            socket.bind(new InetSocketAddress(address, 0));
            return true;
        } catch (IOException cannot) {
            return false;
        }
    }

    private static List<InetAddress> allowedAddresses(DeviceFilter filter) throws IOException {
        List<InetAddress> first = new ArrayList<>();
        List<InetAddress> second = new ArrayList<>();
        for (NetworkInterface device : Interfaces.connected()) {
            if (!filter.allows(device.getName())) continue;
            for (InetAddress address : Collections.list(device.getInetAddresses())) {
                if (address.isLoopbackAddress() || (device.isLoopback() && address.isLinkLocalAddress())) continue;
                if (address instanceof Inet4Address) first.add(address);
                else if (!address.isLinkLocalAddress()) second.add(InetAddress.getByAddress(address.getAddress()));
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
