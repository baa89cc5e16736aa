package io.rankwire.launcher.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.launcher.Ranges;
import io.rankwire.launcher.agent.Binding.Level;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On two sockets, each a NUMA node with two cores. CPUs n and n + 4 are one core's threads. */
class BindingTest {
    @TempDir
    Path sysfs;

    @BeforeEach
    void describeMachine() throws IOException {
        for (int cpu = 0; cpu < 8; cpu++) {
            Path topology = Files.createDirectories(sysfs.resolve("cpu" + cpu + "/topology"));
            Files.writeString(topology.resolve("thread_siblings_list"), cpu % 4 + "," + (cpu % 4 + 4));
            Files.writeString(topology.resolve("physical_package_id"), Integer.toString(cpu % 4 / 2));
            Files.createDirectory(topology.resolveSibling("node" + cpu % 4 / 2));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0-7 | CORE   | NONE   | 1 | 3 | [{0, 4}, {1, 5}, {2, 6}]
            0-7 | CORE   | SOCKET | 1 | 3 | [{0, 4}, {2, 6}, {1, 5}]
            0-7 | CORE   | NONE   | 2 | 2 | [{0, 1, 4, 5}, {2, 3, 6, 7}]
            0-3 | NUMA   | NONE   | 1 | 4 | [{0, 1}, {0, 1}, {2, 3}, {2, 3}]
            0-3 | SOCKET | SOCKET | 1 | 3 | [{0, 1}, {2, 3}, {0, 1}]
            1,6 | CORE   | NONE   | 1 | 3 | [{1}, {6}, {1}]
            """)
    void bindsWithinTheAllowedCpus(String allowed, Level bindTo, Level spread, int cores, int ranks, String expected)
            throws IOException {
        var layout = new CpuLayout(Ranges.parse(allowed, 8), sysfs);
        List<Object> cpus = new ArrayList<>();
        for (int i = 0; i < ranks; i++) cpus.add(new Binding(bindTo, spread, cores).cpus(layout, i, ranks));
        assertThat(cpus).hasToString(expected);
    }

    @Test
    void refusesMoreCoresThanThereAre() {
        assertThatThrownBy(() ->
                        new Binding(Level.CORE, Level.NONE, 5).cpus(new CpuLayout(Ranges.parse("0-7", 8), sysfs), 0, 1))
                .hasMessageContaining("4 cores");
    }
}
