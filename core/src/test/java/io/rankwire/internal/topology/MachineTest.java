package io.rankwire.internal.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MachineTest {
    @TempDir
    Path sysfs;

    /** Two sockets of two nodes, each with one core of two threads. */
    @BeforeEach
    void writeSysfs() throws IOException {
        write("devices/system/cpu/online", "0-7");
        write("devices/system/node/online", "0-3");
        for (int cpu = 0; cpu < 8; cpu++) {
            write("devices/system/cpu/cpu" + cpu + "/topology/physical_package_id", cpu % 4 / 2);
            write("devices/system/cpu/cpu" + cpu + "/topology/core_id", cpu % 2);
            if (cpu < 4) write("devices/system/node/node" + cpu + "/cpulist", cpu + "," + (cpu + 4));
        }
        write("class/infiniband/mlx5_0/device/numa_node", 0);
        write("class/infiniband/mlx5_1/device/numa_node", 3);
        write("class/net/eth0/device/numa_node", -1);
        write("class/net/lo/mtu", 65536);
    }

    @Test
    void drawsTheMachine() {
        assertThat(TopologyTree.of("node", Machine.read(sysfs.toFile()))).isEqualTo("""
                node
                |- socket 0
                |  |- NUMA node 0: 1 core, CPUs 0,4
                |  |  `- mlx5_0 (RDMA)
                |  `- NUMA node 1: 1 core, CPUs 1,5
                |- socket 1
                |  |- NUMA node 2: 1 core, CPUs 2,6
                |  `- NUMA node 3: 1 core, CPUs 3,7
                |     `- mlx5_1 (RDMA)
                `- eth0 (network)
                """);
    }

    @Test
    void findsTheNearestDevice() {
        Machine machine = Machine.read(sysfs.toFile());
        assertThat(machine.nearestDevice(cpus(0b1), true, 1).orElseThrow().name())
                .isEqualTo("mlx5_0");
        assertThat(machine.nearestDevice(cpus(0b100), true, 0).orElseThrow().name())
                .isEqualTo("mlx5_1");
        assertThat(machine.nearestDevice(cpus(0xff), true, 0)).isNotEqualTo(machine.nearestDevice(cpus(0xff), true, 1));
        assertThat(machine.nearestDevice(cpus(0b1), false, 0).orElseThrow().name())
                .isEqualTo("eth0");
    }

    @Test
    void aRankHasACacheOnlyIfItIsConfinedToIt() throws IOException {
        write("devices/system/cpu/cpu2/cache/index3/shared_cpu_list", "1-2,5-6");
        assertThat(Machine.confinedCache(sysfs.toFile(), cpus(0b100_0100))).isEqualTo(1);
        assertThat(Machine.confinedCache(sysfs.toFile(), cpus(0b1100))).isEqualTo(-1);
        assertThat(Machine.confinedCache(sysfs.toFile(), cpus(0b1000))).isEqualTo(-1);
    }

    @Test
    void aRankHasANodeOnlyIfItIsConfinedToIt() {
        assertThat(Machine.confinedNode(sysfs.toFile(), cpus(0b100_0100))).isEqualTo(2);
        assertThat(Machine.confinedNode(sysfs.toFile(), cpus(0b110))).isEqualTo(-1);
    }

    @Test
    void aSystemWithoutSysfsHasNothingToShow() {
        assertThat(Machine.read(sysfs.resolve("absent").toFile()).cpus()).isEmpty();
    }

    private static BitSet cpus(long mask) {
        return BitSet.valueOf(new long[] {mask});
    }

    private void write(String name, Object value) throws IOException {
        Files.createDirectories(sysfs.resolve(name).getParent());
        Files.writeString(sysfs.resolve(name), value + "\n");
    }
}
