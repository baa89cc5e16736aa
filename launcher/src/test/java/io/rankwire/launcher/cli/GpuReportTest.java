package io.rankwire.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.cuda.Gpu;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GpuReportTest {
    @TempDir
    Path sysfs;

    @Test
    void eachAdapterHasItsDistance() throws IOException {
        String outer = "pci0000:00/0000:00:01.0/0000:01:00.0/";
        String inner = outer + "0000:02:00.0/0000:03:00.0/";
        link("bus/pci/devices/0000:05:00.0", inner + "0000:04:00.0/0000:05:00.0", 0);
        link("class/infiniband/mlx5_0/device", inner + "0000:04:01.0/0000:06:00.0", 0);
        link("class/infiniband/mlx5_1/device", outer + "0000:02:01.0/0000:07:00.0", 0);
        link("class/net/eth0/device", "pci0000:00/0000:00:02.0/0000:08:00.0", 0);
        link("class/net/eth1/device", "pci0000:80/0000:80:01.0/0000:81:00.0", 1);
        Files.createDirectories(sysfs.resolve("class/net/lo"));
        assertThat(GpuReport.describe(List.of(new Gpu.Facts(0, "A100", "0000:05:00.0", 40L << 30)), sysfs))
                .isEqualTo("GPU 0: A100, 40960 MiB, at 0000:05:00.0\n  mlx5_0 PIX, mlx5_1 PXB, eth0 PHB, eth1 SYS\n");
    }

    private void link(String name, String device, int node) throws IOException {
        Path target = Files.createDirectories(sysfs.resolve("devices").resolve(device));
        Files.writeString(target.resolve("numa_node"), node + "\n");
        Files.createDirectories(sysfs.resolve(name).getParent());
        Files.createSymbolicLink(sysfs.resolve(name), target);
    }
}
