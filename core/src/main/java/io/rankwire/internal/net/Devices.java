package io.rankwire.internal.net;

import io.rankwire.internal.net.Device.Role;
import io.rankwire.internal.os.Interfaces;
import io.rankwire.internal.settings.DeviceFilter;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.NetworkSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.spi.TransportUnavailableException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the interfaces through which other hosts may reach this one. No host name is looked up for that. */
public final class Devices {
    /** A host full of containers has hundreds, and every rank holds every host's list. */
    static final int MAX_DEVICES = 32;

    private static final Pattern INTERNAL =
            Pattern.compile("(docker|podman|virbr|lx[cd]br|cni|kube-|nodelocaldns|vboxnet|vmnet).*|br-\\p{XDigit}{12}");

    private static final String INFINIBAND_TYPE = "32";
    private static final int ASSUMED_MEGABITS = 1_000;
    private static final int ASSUMED_INFINIBAND_MEGABITS = 40_000;
    private static final int ETHERNET_MTU = 1500;
    /** A subnet with no more host bits than this, such as a /30, joins just two ends. */
    private static final int PAIR_BITS = 2;

    private Devices() {}

    /** Those that the settings allow, the fastest first. Loopback addresses are not among them. */
    static List<Device> usable(Settings settings) throws TransportUnavailableException {
        DeviceFilter filter = settings.get(NetworkSettings.NET_DEVICES);
        String advertised = settings.get(JobSettings.ADVERTISED_ADDRESS);
        try {
            List<Device> all = all(filter);
            if (!advertised.isEmpty()) return List.of(advertise(InetAddress.getByName(advertised), all));
            List<Device> allowed = all.stream()
                    .filter(device -> filter.allows(device.name()))
                    .limit(MAX_DEVICES)
                    .toList();
            if (allowed.isEmpty() && !filter.patterns().isEmpty() && !filter.demands(Device.LOOPBACK.name())) {
                throw new TransportUnavailableException(NetworkSettings.NET_DEVICES.variable() + "="
                        + settings.text(NetworkSettings.NET_DEVICES) + " leaves none of this host's interfaces: "
                        + all.stream().map(Device::name).distinct().toList());
            }
            return allowed;
        } catch (IOException e) {
            throw new TransportUnavailableException("cannot find this host's addresses: " + e.getMessage(), e);
        }
    }

    /** A line for each usable address, for {@code jrun info}. */
    public static List<String> describe(Settings settings) throws TransportUnavailableException {
        List<String> lines = new ArrayList<>();
        for (Device device : usable(settings)) lines.add(device.describe());
        lines.add("lo: between ranks on this machine");
        return lines;
    }

    private static Device advertise(InetAddress address, List<Device> all) {
        for (Device own : all) {
            if (own.address().equals(address)) {
                return new Device(own.name(), address, own.prefixBits(), own.megabits(), own.mtu(), Role.ADVERTISED);
            }
        }
        return new Device(
                address.getHostAddress(), address, bitsOf(address), ASSUMED_MEGABITS, ETHERNET_MTU, Role.ADVERTISED);
    }

    private static List<Device> all(DeviceFilter filter) throws IOException {
        List<Device> devices = new ArrayList<>();
        List<NetworkInterface> links = Interfaces.connected();
        for (NetworkInterface link : links) {
            if (link.isLoopback()) continue;
            String name = link.getName();
            Role role = Interfaces.isDefaultRoute(name) ? Role.DEFAULT_ROUTE : Role.ORDINARY;
            if (INTERNAL.matcher(name).matches() && !filter.demands(name)) role = Role.INTERNAL;
            for (InterfaceAddress bound : link.getInterfaceAddresses()) {
                if (bound.getAddress().isLinkLocalAddress() && !isIpv4(bound.getAddress())) continue;
                InetAddress unscoped =
                        InetAddress.getByAddress(bound.getAddress().getAddress());
                devices.add(new Device(
                        name, unscoped, bound.getNetworkPrefixLength(), megabits(name), link.getMTU(), role));
            }
        }
        devices.addAll(onLoopback(links, devices));
        devices.sort(Comparator.comparing((Device device) -> device.role() == Role.INTERNAL)
                .thenComparingInt(device -> -device.megabits())
                .thenComparing(device -> !isIpv4(device.address()))
                .thenComparing(Device::role)
                .thenComparing(Device::name));
        return devices;
    }

    /** In a routed data centre a host's own address is on {@code lo}, and its links have none or only a pair each. */
    private static List<Device> onLoopback(List<NetworkInterface> links, List<Device> others) throws IOException {
        boolean routed = true;
        for (Device other : others) {
            if (other.role() != Role.INTERNAL && other.prefixBits() < bitsOf(other.address()) - PAIR_BITS)
                routed = false;
        }
        int megabits = ASSUMED_MEGABITS;
        for (NetworkInterface link : links) {
            if (!link.isLoopback() && !INTERNAL.matcher(link.getName()).matches())
                megabits = Math.max(megabits, megabits(link.getName()));
        }
        List<Device> devices = new ArrayList<>();
        for (NetworkInterface link : links) {
            if (!link.isLoopback()) continue;
            for (InetAddress address : Collections.list(link.getInetAddresses())) {
                if (address.isLoopbackAddress() || address.isLinkLocalAddress()) continue;
                devices.add(new Device(
                        link.getName(),
                        InetAddress.getByAddress(address.getAddress()),
                        bitsOf(address),
                        megabits,
                        ETHERNET_MTU,
                        routed ? Role.ROUTED_LOOPBACK : Role.INTERNAL));
            }
        }
        return devices;
    }

    private static int bitsOf(InetAddress address) {
        return Byte.SIZE * address.getAddress().length;
    }

    private static boolean isIpv4(InetAddress address) {
        return address.getAddress().length == 4;
    }

    private static int megabits(String name) {
        String speed = Interfaces.attribute(name, "speed");
        if (speed.matches("[1-9]\\d{0,7}")) return Integer.parseInt(speed);
        boolean infiniband = Interfaces.attribute(name, "type").equals(INFINIBAND_TYPE);
        return infiniband ? ASSUMED_INFINIBAND_MEGABITS : ASSUMED_MEGABITS;
    }
}
