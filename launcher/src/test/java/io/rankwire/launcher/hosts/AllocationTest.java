package io.rankwire.launcher.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.launcher.hosts.Allocation.Scheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AllocationTest {
    @TempDir
    Path folder;

    private static List<String> slots(Scheduler expected, Map<String, String> environment) {
        Allocation allocation = Allocation.of(environment).orElseThrow();
        assertThat(allocation.scheduler()).isEqualTo(expected);
        return allocation.hosts().stream()
                .map(host -> host.name() + "*" + host.slots())
                .toList();
    }

    private String file(String text) throws IOException {
        return Files.writeString(folder.resolve("nodes"), text).toString();
    }

    @Test
    void slurmCountsTasksAndComesBeforeThePbsThatItPosesAs() {
        var environment = Map.of(
                "SLURM_JOB_ID",
                "7",
                "SLURM_JOB_NODELIST",
                "n[01-02,07],gpu",
                "SLURM_TASKS_PER_NODE",
                "2(x3),1",
                "PBS_NODEFILE",
                "/none");
        assertThat(slots(Scheduler.SLURM, environment)).containsExactly("n01*2", "n02*2", "n07*2", "gpu*1");
    }

    @Test
    void aHeterogeneousJobHasAllItsParts() {
        var environment = Map.of(
                "SLURM_JOB_ID", "7",
                "SLURM_JOB_NODELIST", "a",
                "SLURM_JOB_NODELIST_HET_GROUP_0", "a",
                "SLURM_TASKS_PER_NODE_HET_GROUP_0", "1",
                "SLURM_JOB_NODELIST_HET_GROUP_1", "b[1-2]",
                "SLURM_TASKS_PER_NODE_HET_GROUP_1", "4(x2)");
        assertThat(slots(Scheduler.SLURM, environment)).containsExactly("a*1", "b1*4", "b2*4");
        assertThat(Allocation.of(environment).orElseThrow().partOf(Host.of("B2.site", 1)))
                .isOne();
    }

    @Test
    void slurmSaysWhichGpusEachNodeHas() {
        assertThat(SlurmGpus.parse("""
                   NumNodes=4 NumCPUs=8
                     Nodes=a[1-2] CPU_IDs=0-1 Mem=0 GRES=gpu:a100:2(IDX:0,3),nic(CNT:1)
                     Nodes=b CPU_IDs=0-1 Mem=0 GRES=gpu:1(IDX:0)
                     Nodes=c CPU_IDs=0-1 Mem=0 GRES=
                """))
                .isEqualTo(Map.of("a1", "gpu:a100:2,nic:1", "a2", "gpu:a100:2,nic:1", "b", "gpu:1"));
    }

    @Test
    void pbsNamesAHostForEachSlot() throws IOException {
        assertThat(slots(Scheduler.PBS, Map.of("PBS_NODEFILE", file("a\nb\na\n"))))
                .containsExactly("a*2", "b*1");
    }

    @Test
    void lsfGivesPairsOrAFile() throws IOException {
        assertThat(slots(Scheduler.LSF, Map.of("LSB_MCPU_HOSTS", "a 4 b 2 a 1 ")))
                .containsExactly("a*5", "b*2");
        assertThat(slots(Scheduler.LSF, Map.of("LSB_DJOB_HOSTFILE", file("a\na\n"))))
                .containsExactly("a*2");
    }

    @Test
    void gridEngineHasALineForEachQueue() throws IOException {
        String lines = "a 2 all.q@a UNDEFINED\nb 1 all.q@b 0,0:0,1\na 1 long.q@a <NULL>\n";
        assertThat(slots(Scheduler.GRID_ENGINE, Map.of("PE_HOSTFILE", file(lines))))
                .containsExactly("a*3", "b*1");
    }

    @Test
    void aDamagedAllocationIsNamedAndNeverIgnored() {
        assertThat(Allocation.of(Map.of())).isEmpty();
        assertThatThrownBy(() -> Allocation.of(Map.of("PBS_NODEFILE", folder + "/gone")))
                .hasMessageContainingAll("PBS_NODEFILE", "no such file");
        assertThatThrownBy(() -> Allocation.of(Map.of("LSB_MCPU_HOSTS", "a 4 b")))
                .hasMessageContaining("LSB_MCPU_HOSTS");
    }
}
