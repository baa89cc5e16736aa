package io.rankwire.launcher.agent;

import io.rankwire.launcher.Ranges;
import io.rankwire.launcher.agent.Binding.Level;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The CPUs that this process may use, grouped by core, NUMA node and socket. */
final class CpuLayout {
    private static final int MAX_CPUS = 1 << 16;
    private static final String ALLOWED = "Cpus_allowed_list:";

    private final Map<Level, Map<String, BitSet>> groups = new EnumMap<>(Level.class);

    /** {@code cpuFolder} is laid out like {@code /sys/devices/system/cpu}. */
    CpuLayout(BitSet allowed, Path cpuFolder) throws IOException {
        for (int cpu = allowed.nextSetBit(0); cpu >= 0; cpu = allowed.nextSetBit(cpu + 1)) {
            Path folder = cpuFolder.resolve("cpu" + cpu);
            add(Level.NONE, "", cpu);
            add(Level.CORE, read(folder.resolve("topology/thread_siblings_list"), "cpu" + cpu), cpu);
            add(Level.SOCKET, read(folder.resolve("topology/physical_package_id"), ""), cpu);
            add(Level.NUMA, node(folder), cpu);
        }
    }

    private CpuLayout() {}

    static CpuLayout inherited() throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (!line.startsWith(ALLOWED)) continue;
            return new CpuLayout(
                    Ranges.parse(line.substring(ALLOWED.length()), MAX_CPUS), Path.of("/sys/devices/system/cpu"));
        }
        throw new IOException("cannot bind ranks: the kernel does not say which CPUs are allowed");
    }

    /** The allowed CPUs of each core, node or socket; for {@code NONE}, all of them as one. */
    List<BitSet> domains(Level level) {
        return List.copyOf(groups.getOrDefault(level, Map.of()).values());
    }

    /** The part of it that has only these CPUs. */
    CpuLayout within(BitSet cpus) {
        var part = new CpuLayout();
        groups.forEach((level, domains) -> domains.forEach(
                (key, domain) -> domain.stream().filter(cpus::get).forEach(cpu -> part.add(level, key, cpu))));
        return part;
    }

    private void add(Level level, String key, int cpu) {
        groups.computeIfAbsent(level, _ -> new LinkedHashMap<>())
                .computeIfAbsent(key, _ -> new BitSet())
                .set(cpu);
    }

    /** Sandboxes hide parts of sysfs. */
    private static String read(Path file, String otherwise) throws IOException {
        return Files.exists(file) ? Files.readString(file).strip() : otherwise;
    }

    private static String node(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) return "";
        try (DirectoryStream<Path> nodes = Files.newDirectoryStream(folder, "node[0-9]*")) {
            var found = nodes.iterator();
            return found.hasNext() ? found.next().getFileName().toString() : "";
        }
    }
}
