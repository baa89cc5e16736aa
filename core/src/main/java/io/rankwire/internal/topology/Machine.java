package io.rankwire.internal.topology;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** The processors and network devices of one host, from Linux's sysfs. Elsewhere both lists are empty. */
public record Machine(List<Cpu> cpus, List<Device> devices) {
    private static final File SYSFS = new File("/sys");

    /** A hardware thread. Core numbers count within a socket. */
    public record Cpu(int id, int core, int numaNode, int socket) {}

    /** A network device on a bus, whose {@code numaNode} is -1 if all nodes are equally near. */
    public record Device(String name, boolean rdma, int numaNode) {}

    public static Machine local() {
        return read(SYSFS);
    }

    public static Machine read(File sysfs) {
        BitSet nodes = numbers(text(sysfs, "devices/system/node/online"));
        List<Cpu> cpus = new ArrayList<>();
        BitSet online = numbers(text(sysfs, "devices/system/cpu/online"));
        int[] nodeOfCpu = new int[online.length()];
        for (int node : nodes.stream().toArray()) {
            BitSet its = cpusOfNode(sysfs, node);
            its.and(online);
            its.stream().forEach(cpu -> nodeOfCpu[cpu] = node);
        }
        for (int cpu : online.stream().toArray()) {
            var directory = new File(sysfs, "devices/system/cpu/cpu" + cpu + "/topology");
            int socket = Math.max(0, number(directory, "physical_package_id", 0));
            cpus.add(new Cpu(cpu, number(directory, "core_id", cpu), nodeOfCpu[cpu], socket));
        }
        List<Device> devices = new ArrayList<>();
        addDevices(new File(sysfs, "class/infiniband"), true, devices);
        addDevices(new File(sysfs, "class/net"), false, devices);
        return new Machine(List.copyOf(cpus), List.copyOf(devices));
    }

    /** The NUMA node that this process is confined to, or -1. On a host with one node it reads a single file. */
    public static int confinedNode() {
        BitSet nodes = numbers(text(SYSFS, "devices/system/node/online"));
        return nodes.cardinality() < 2 ? -1 : confinedNode(SYSFS, allowedCpus());
    }

    static int confinedNode(File sysfs, BitSet allowed) {
        BitSet nodes = numbers(text(sysfs, "devices/system/node/online"));
        int found = -1;
        for (int node = nodes.nextSetBit(0); node >= 0; node = nodes.nextSetBit(node + 1)) {
            if (!cpusOfNode(sysfs, node).intersects(allowed)) continue;
            if (found >= 0) return -1;
            found = node;
        }
        return found;
    }

    /** The last-level cache that this process is confined to, named by its first hardware thread; or -1. */
    public static int confinedCache() {
        return confinedCache(SYSFS, allowedCpus());
    }

    static int confinedCache(File sysfs, BitSet allowed) {
        if (allowed.isEmpty()) return -1;
        var cpu = new File(sysfs, "devices/system/cpu/cpu".concat(Integer.toString(allowed.nextSetBit(0))));
        BitSet sharers = numbers(text(cpu, "cache/index3/shared_cpu_list"));
        var outside = (BitSet) allowed.clone();
        outside.andNot(sharers);
        return outside.isEmpty() ? sharers.nextSetBit(0) : -1;
    }

    /** The hardware threads that the calling thread may run on; empty if that is not known. */
    public static BitSet allowedCpus() {
        String key = "Cpus_allowed_list:";
        for (String line : text(new File("/proc/thread-self"), "status").split("\n", -1)) {
            if (line.startsWith(key))
                return numbers(line.substring(key.length()).strip());
        }
        return new BitSet();
    }

    /**
     * The device nearest a rank that runs on {@code allowed}: on one of its NUMA nodes, or else on one of its sockets, or
     * else any. Ranks take turns among equally near devices.
     */
    public Optional<Device> nearestDevice(BitSet allowed, boolean rdma, int localRank) {
        List<Device> nearest = new ArrayList<>();
        int least = Integer.MAX_VALUE;
        for (Device device : devices) {
            int distance = distance(device, allowed);
            if (device.rdma() != rdma || distance > least) continue;
            if (distance < least) nearest.clear();
            least = distance;
            nearest.add(device);
        }
        return nearest.isEmpty() ? Optional.empty() : Optional.of(nearest.get(localRank % nearest.size()));
    }

    private int distance(Device device, BitSet allowed) {
        var sockets = new BitSet();
        for (Cpu cpu : cpus) {
            if (cpu.numaNode() == device.numaNode()) sockets.set(cpu.socket());
        }
        int distance = 2;
        for (Cpu cpu : cpus) {
            if (!allowed.get(cpu.id())) continue;
            if (cpu.numaNode() == device.numaNode()) return 0;
            if (sockets.get(cpu.socket())) distance = 1;
        }
        return distance;
    }

    private static void addDevices(File directory, boolean rdma, List<Device> devices) {
        String[] names = directory.list();
        if (names == null) return;
        Arrays.sort(names);
        for (String name : names) {
            // Loopback, bridges and tunnels have no device behind them; a software RDMA device has none either.
            var bus = new File(new File(directory, name), "device");
            if (rdma || bus.exists()) devices.add(new Device(name, rdma, number(bus, "numa_node", -1)));
        }
    }

    private static BitSet cpusOfNode(File sysfs, int node) {
        return numbers(text(new File(sysfs, "devices/system/node/node".concat(Integer.toString(node))), "cpulist"));
    }

    /** The kernel's list format, such as {@code 0-3,8}. */
    private static BitSet numbers(String list) {
        var numbers = new BitSet();
        for (String item : list.split(",", -1)) {
            if (item.isEmpty()) continue;
            String[] ends = item.split("-", -1);
            numbers.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
        }
        return numbers;
    }

    private static int number(File directory, String name, int otherwise) {
        String text = text(directory, name);
        return text.isEmpty() ? otherwise : Integer.parseInt(text);
    }

    /** Empty for a file that this system lacks or hides. */
    private static String text(File directory, String name) {
        try (var in = new FileInputStream(new File(directory, name))) {
            return new String(in.readAllBytes(), ISO_8859_1).strip();
        } catch (IOException e) {
            return "";
        }
    }
}
