package io.rankwire.launcher.cli;

import io.rankwire.cuda.CudaException;
import io.rankwire.cuda.Gpu;
import io.rankwire.cuda.Nccl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The GPUs' part of {@code jrun info}. */
final class GpuReport {
    private GpuReport() {}

    static String ofThisHost() throws IOException {
        List<Gpu.Facts> gpus;
        try {
            gpus = Gpu.list();
        } catch (CudaException e) {
            return "  cuda: unavailable: " + e.getMessage() + "\n";
        }
        String nccl;
        try {
            nccl = "available, version " + Nccl.version();
        } catch (CudaException e) {
            nccl = "unavailable: " + e.getMessage();
        }
        return "  cuda: available\n" + describe(gpus, Path.of("/sys")).indent(4) + "  nccl: " + nccl + "\n";
    }

    /** Each GPU, with its distance to each RDMA and Ethernet adapter. */
    static String describe(List<Gpu.Facts> gpus, Path sysfs) throws IOException {
        List<Path> adapters = new ArrayList<>();
        for (Path kind : List.of(sysfs.resolve("class/infiniband"), sysfs.resolve("class/net"))) {
            if (!Files.isDirectory(kind)) continue;
            try (Stream<Path> all = Files.list(kind)) {
                adapters.addAll(all.sorted().toList());
            }
        }
        var text = new StringBuilder();
        for (Gpu.Facts gpu : gpus) {
            text.append("GPU " + gpu.ordinal() + ": " + gpu.name() + ", " + (gpu.bytes() >> 20) + " MiB, at "
                    + gpu.busId());
            List<Path> own = wayTo(sysfs.resolve("bus/pci/devices").resolve(gpu.busId()));
            List<String> distances = new ArrayList<>();
            for (Path adapter : adapters) {
                List<Path> other = wayTo(adapter.resolve("device"));
                if (!own.isEmpty() && !other.isEmpty())
                    distances.add(adapter.getFileName() + " " + distance(own, other));
            }
            text.append(distances.isEmpty() ? "\n" : "\n  " + String.join(", ", distances) + "\n");
        }
        return text.toString();
    }

    /** In NCCL's words. A switch shows as two bridges on the way: its upstream port and a downstream one. */
    private static String distance(List<Path> one, List<Path> other) throws IOException {
        long common = one.stream().filter(other::contains).count();
        if (common > 0) return Math.max(one.size(), other.size()) - common <= 2 ? "PIX" : "PXB";
        return nodeOf(one.getLast()).equals(nodeOf(other.getLast())) ? "PHB" : "SYS";
    }

    /** The PCI functions from a root port down to a device. Empty if it is on no PCI bus. */
    private static List<Path> wayTo(Path device) throws IOException {
        List<Path> way = new ArrayList<>();
        for (Path at = Files.exists(device) ? device.toRealPath() : null; at != null; at = at.getParent()) {
            if (String.valueOf(at.getFileName()).matches("\\p{XDigit}+:\\p{XDigit}{2}:\\p{XDigit}{2}\\.\\d"))
                way.addFirst(at);
        }
        return way;
    }

    private static String nodeOf(Path device) throws IOException {
        Path file = device.resolve("numa_node");
        return Files.isReadable(file) ? Files.readString(file).strip() : "-1";
    }
}
