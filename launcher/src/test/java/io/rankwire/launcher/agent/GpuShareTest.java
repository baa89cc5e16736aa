package io.rankwire.launcher.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.launcher.Ranges;
import io.rankwire.launcher.agent.Binding.Level;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A host of 8 cores. Of its five GPUs this process may open four: two near cores 4-7, and two near 0-3. */
class GpuShareTest {
    private static final Binding UNBOUND = new Binding(Level.NONE, Level.NONE, 1);

    @TempDir
    Path root;

    @BeforeEach
    void install() throws IOException {
        List<String> buses = List.of("0000:07:00.0", "0000:1a:00.0", "0000:3b:00.0", "0000:86:00.0", "0000:af:00.0");
        for (int i = 0; i < buses.size(); i++) {
            int minor = 4 - i;
            write(
                    "proc/driver/nvidia/gpus/" + buses.get(i) + "/information",
                    "Model: \t\t A100\nGPU UUID: \t GPU-" + i + "f00\nDevice Minor: \t " + minor + "\n");
            write("sys/bus/pci/devices/" + buses.get(i) + "/local_cpulist", i < 3 ? "4-7\n" : "0-3\n");
            if (i > 0) write("dev/nvidia" + minor, "");
        }
    }

    @Test
    void ranksGetTheVisibleGpusInTurn() throws IOException {
        assertThat(ids(null, 2, 2, false)).containsExactly(List.of("0", "1"), List.of("2", "3"));
        assertThat(ids(" 3, 1 ", 1, 2, false)).containsExactly(List.of("3"), List.of("1"));
        assertThat(ids("MIG-a,GPU-4f,-1,2", 1, 3, true))
                .containsExactly(List.of("MIG-a"), List.of("GPU-4f"), List.of("MIG-a"));
    }

    @Test
    void tooFewAreRefused() {
        assertThatThrownBy(() -> ids(null, 1, 5, false)).hasMessageContaining("5 ranks need 5 GPUs, but only 4");
        assertThatThrownBy(() -> ids("0,9,1", 2, 1, true)).hasMessageContaining("only 1 are visible");
        assertThatThrownBy(() -> ids("", 1, 1, true)).hasMessageContaining("no GPU is visible");
        assertThatThrownBy(() -> ids("1,1", 1, 2, false)).hasMessageContaining("names 1 twice");
    }

    @Test
    void ranksRunNearTheirGpus() throws IOException {
        assertThat(cpus(null, UNBOUND, "0-7", 3)).containsExactly(set("4-7"), set("4-7"), set("0-3"));
        assertThat(cpus("GPU-4f,0,2", new Binding(Level.CORE, Level.NONE, 2), "0-7", 3))
                .containsExactly(set("0-1"), set("4-5"), set("2-3"));
    }

    @Test
    void nearnessNeverCrowdsThem() throws IOException {
        assertThat(cpus(null, UNBOUND, "0-4", 2)).isEmpty();
        assertThat(cpus(null, new Binding(Level.CORE, Level.NONE, 3), "0-7", 2)).isEmpty();
        assertThat(cpus("MIG-a", UNBOUND, "0-7", 1)).isEmpty();
    }

    private List<List<String>> ids(String inherited, int perRank, int ranks, boolean shared) throws IOException {
        return new GpuShare(perRank, shared, true)
                .deal(HostGpus.visible(root, inherited), ranks).stream()
                        .map(gpus -> gpus.stream().map(HostGpus.Gpu::id).toList())
                        .toList();
    }

    private List<BitSet> cpus(String inherited, Binding binding, String allowed, int ranks) throws IOException {
        var share = new GpuShare(1, false, true);
        var layout = new CpuLayout(set(allowed), root.resolve("no-cpus"));
        return share.cpus(share.deal(HostGpus.visible(root, inherited), ranks), binding, layout);
    }

    private static BitSet set(String list) {
        return Ranges.parse(list, 8);
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text);
    }
}
