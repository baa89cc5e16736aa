package io.rankwire.rdma.internal.ibverbs;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.settings.RdmaSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.rdma.internal.ibverbs.Abi.DeviceAttr;
import io.rankwire.rdma.internal.ibverbs.Abi.PortAttr;
import io.rankwire.rdma.internal.verbs.Device;
import io.rankwire.rdma.internal.verbs.VerbsException;
import io.rankwire.spi.TransportUnavailableException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Finds and opens the ports that a rank uses as rails. */
final class PortSearch {
    private final Settings settings;
    private final List<String> wanted = new ArrayList<>();
    private final List<Device> opened = new ArrayList<>();
    private final List<String> seen = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();

    PortSearch(Settings settings) {
        this.settings = settings;
        for (String name : settings.get(RdmaSettings.DEVICES).split(",", -1)) {
            if (!name.isBlank()) wanted.add(name.strip().toLowerCase(Locale.ROOT));
        }
    }

    List<Device> open() throws TransportUnavailableException {
        long list = Library.call("ibv_get_device_list", 0);
        if (list == 0) throw RdmaProvider.noDevice();
        for (long entry = list; Raw.getLong(entry) != 0; entry += Long.BYTES) visit(Raw.getLong(entry));
        Library.call("ibv_free_device_list", list);
        if (seen.isEmpty() && problems.isEmpty()) throw RdmaProvider.noDevice();
        for (String name : wanted) {
            if (seen.stream().noneMatch(port -> names(name, port))) {
                problems.add(RdmaSettings.DEVICES.variable() + " names " + name + ", but the ports are "
                        + String.join(", ", seen));
            }
        }
        if (opened.isEmpty() || (!wanted.isEmpty() && !problems.isEmpty())) {
            opened.forEach(Device::close);
            throw new TransportUnavailableException(String.join("; ", problems));
        }
        return wanted.isEmpty() ? bestKind() : inWantedOrder();
    }

    private void visit(long device) {
        String name = Raw.ALL.getString(Library.call("ibv_get_device_name", device));
        try (Struct attributes = Struct.allocate(DeviceAttr.SIZE)) {
            long context = Library.create("ibv_open_device", device);
            try {
                Library.run("ibv_query_device", context, attributes.address());
            } finally {
                Library.call("ibv_close_device", context);
            }
            for (int port = 1; port <= attributes.get8(DeviceAttr.PHYS_PORT_CNT); port++) {
                String portName = name + ":" + port;
                seen.add(portName);
                if (wanted.isEmpty() || position(portName) >= 0) openPort(device, portName, port, attributes);
            }
        } catch (VerbsException e) {
            seen.add(name);
            if (wanted.isEmpty() || position(name) >= 0)
                problems.add(name + ": " + e.getMessage() + "; check the permissions of /dev/infiniband");
        }
    }

    private void openPort(long device, String name, int port, Struct deviceAttributes) {
        long context = Library.create("ibv_open_device", device);
        // Later versions of the struct are longer, though the exported function fills in only the first.
        try (Struct attributes = Struct.allocate(2 * PortAttr.SIZE)) {
            Library.run("ibv_query_port", context, port, attributes.address());
            if (attributes.get32(PortAttr.STATE) != Abi.Ibv.PORT_ACTIVE) {
                throw new TransportUnavailableException(
                        "the port is down; check its cable, its interface and the subnet manager");
            }
            opened.add(new NativeDevice(
                    name, context, new PortTables(context, port, attributes, settings), deviceAttributes, attributes));
        } catch (VerbsException | TransportUnavailableException e) {
            Library.call("ibv_close_device", context);
            problems.add(name + ": " + e.getMessage());
        }
    }

    /** InfiniBand before Ethernet, and then the fastest. The rest are likely to be storage or management networks. */
    private List<Device> bestKind() {
        Comparator<Device> merit = Comparator.comparing(
                        (Device device) -> !device.facts().address().ethernet())
                .thenComparingDouble(device -> device.facts().bytesPerNs());
        Device best = Collections.max(opened, merit);
        List<Device> chosen = new ArrayList<>();
        for (Device device : opened) {
            if (merit.compare(device, best) == 0) chosen.add(device);
            else device.close();
        }
        chosen.sort(Comparator.comparing(device -> device.facts().name()));
        return chosen;
    }

    private List<Device> inWantedOrder() {
        opened.sort(Comparator.comparingInt(device -> position(device.facts().name())));
        return opened;
    }

    private int position(String port) {
        return IntStream.range(0, wanted.size())
                .filter(i -> names(wanted.get(i), port))
                .findFirst()
                .orElse(-1);
    }

    private static boolean names(String name, String port) {
        return (port.toLowerCase(Locale.ROOT) + ":").startsWith(name + ":");
    }
}
