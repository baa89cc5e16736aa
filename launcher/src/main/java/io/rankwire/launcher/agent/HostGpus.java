package io.rankwire.launcher.agent;

import io.rankwire.launcher.Ranges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a host's NVIDIA GPUs in the kernel's files, since starting the driver would take an agent seconds. */
final class HostGpus {
    static final String VISIBLE = "CUDA_VISIBLE_DEVICES";

    private static final int MAX_CPUS = 1 << 16;

    /** {@code id} names it in {@link #VISIBLE}, and {@code cpus} are those near it, or none if that is not known. */
    record Gpu(String id, BitSet cpus) {}

    private HostGpus() {}

    /**
     * Those that {@code inherited} lists, or without it all that this process may open. Numbers count in the order of the bus.
     *
     * @param root holds {@code proc}, {@code sys} and {@code dev}
     */
    static List<Gpu> visible(Path root, @Nullable String inherited) throws IOException {
        List<Gpu> installed = installed(root);
        List<Gpu> visible = new ArrayList<>();
        if (inherited == null) {
            for (Gpu gpu : installed) visible.add(new Gpu(Integer.toString(visible.size()), gpu.cpus));
            return visible;
        }
        for (String item : inherited.split(",", -1)) {
            String id = item.strip();
            // CUDA too stops at the first entry that names none, such as -1.
            if (!id.matches("\\d{1,9}|(GPU|MIG)-.+")) break;
            if (visible.stream().anyMatch(gpu -> gpu.id.equals(id)))
                throw new IOException(VISIBLE + "=" + inherited + " names " + id + " twice");
            int index = id.matches("\\d+") ? Integer.parseInt(id) : -1;
            if (index >= installed.size() && !installed.isEmpty()) break;
            var cpus = new BitSet();
            for (int i = 0; i < installed.size(); i++) {
                if (i == index || installed.get(i).id.startsWith(id)) cpus = installed.get(i).cpus;
            }
            visible.add(new Gpu(id, cpus));
        }
        return visible;
    }

    /** With their UUIDs. A container or a batch job sees the files of all, but has only some of the devices. */
    private static List<Gpu> installed(Path root) throws IOException {
        Path folder = root.resolve("proc/driver/nvidia/gpus");
        List<Gpu> gpus = new ArrayList<>();
        if (!Files.isDirectory(folder)) return gpus;
        try (Stream<Path> buses = Files.list(folder)) {
            for (Path bus : buses.sorted().toList()) {
                Path information = bus.resolve("information");
                String facts = Files.isReadable(information) ? Files.readString(information) : "";
                if (!Files.isReadable(root.resolve("dev/nvidia" + field(facts, "Device Minor")))) continue;
                String address = bus.getFileName().toString().toLowerCase(Locale.ROOT);
                Path list = root.resolve("sys/bus/pci/devices").resolve(address).resolve("local_cpulist");
                String cpus = Files.isReadable(list) ? Files.readString(list) : "";
                gpus.add(new Gpu(
                        field(facts, "GPU UUID"), cpus.isBlank() ? new BitSet() : Ranges.parse(cpus, MAX_CPUS)));
            }
        }
        return gpus;
    }

    private static String field(String facts, String name) {
        Matcher line = Pattern.compile("(?m)^" + name + ":\\h*(\\S+)").matcher(facts);
        return line.find() ? line.group(1) : "";
    }
}
