package io.rankwire.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code jrun} in allocations: of a real Slurm and Grid Engine, and with stand-ins for the tools of PBS and LSF. */
@Tag("testbed")
class SchedulerTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"--gpus=4 --ntasks-per-gpu=1", "-n4 --gpus-per-task=1"})
    void slurmsVariablesForTasksDoNotShapeTheAgentsStep(String request) {
        Result result = Command.of("salloc", "-Q", "-N2")
                .args(request.split(" "))
                .args("env")
                .args(
                        "SLURM_EXACT=1",
                        "SLURM_CPUS_PER_GPU=1",
                        "SLURM_NTASKS_PER_GPU=1",
                        "SLURM_GPUS=4",
                        "SLURM_LABELIO=1")
                .args(Command.JRUN, "-n", "2", "-H", "node1,node2")
                .program(Plain.class, "variables", "SLURMD_NODENAME", "SLURM_GPUS_ON_NODE", "SLURM_CPUS_ON_NODE")
                .beside("with-slurm-nodes", 2)
                .run();
        assertThat(result.succeeded().lines()).containsExactlyInAnyOrder("0 node1 2 2", "1 node2 2 2");
    }

    @Test
    void aHeterogeneousSlurmJobUsesAllItsParts() {
        Result result = Command.of("salloc", "-Q", "-w", "node1", "-n1", ":", "-w", "node2", "-n2", Command.JRUN)
                .program(Probe.class, "hello")
                .beside("with-slurm-nodes", 2)
                .run();
        assertThat(result.succeeded().lines())
                .containsExactlyInAnyOrder("0/3 node1 false", "1/3 node2 false", "2/3 node2 false");
    }

    @Test
    void gridEngineStartsTheAgentsItself() {
        String script = """
                printf '%q ' "$@" >job.sh
                for pe in mpi loose; do qsub -sync y -S /bin/bash -V -cwd -j y -o $pe.out -pe $pe 4 job.sh >&2; done
                cat mpi.out; cat loose.out >&2
                """;
        Result result = Command.jrun()
                .program(Plain.class, "variables", "RANKWIRE_HOST_NAME", "QUEUE")
                .inScript(script)
                .beside("with-gridengine", 2)
                .in(folder)
                .run();
        assertThat(result.succeeded().lines().stream().map(line -> line.substring(2)))
                .containsExactlyInAnyOrder("node1 all.q", "node1 all.q", "node2 all.q", "node2 all.q");
        result.saidOnce("needs a parallel environment with control_slaves TRUE");
    }

    /** As its manual says, pbs_tmrsh gives its task no input, and sends its output elsewhere. */
    @Test
    void underPbsTheAgentDialsBack() throws IOException {
        tool("pbs_tmrsh", "host=$1; shift; exec ssh -n \"$host\" env BY=pbs_tmrsh \"$@\" >/dev/null 2>&1");
        Path nodes = Files.writeString(folder.resolve("nodes"), "node1.site\nnode2\nnode2\n");
        var job = Command.jrun()
                .program(Plain.class, "variables", "BY")
                .onHosts(2)
                .env("PBS_NODEFILE", nodes)
                .env("PBS_EXEC", folder)
                .in(folder);
        assertThat(job.run().succeeded().lines()).containsExactlyInAnyOrder("0 null", "1 pbs_tmrsh", "2 pbs_tmrsh");
        tool("pbs_tmrsh", "exit 255");
        job.run().exitedWith(1).saidOnce("host node2: cannot start an agent").saidOnce("the job's error file");
        assertThat(folder).isDirectoryNotContaining("glob:**.sh");
    }

    @Test
    void underLsfBlaunchStartsTheAgent() throws IOException {
        tool("blaunch", "host=$1; shift; exec ssh \"$host\" env BY=blaunch \"$@\"");
        Result result = Command.jrun()
                .program(Plain.class, "variables", "BY")
                .onHosts(2)
                .env("LSB_MCPU_HOSTS", "node1 1 node2 2 ")
                .env("LSF_BINDIR", folder.resolve("bin"))
                .run();
        assertThat(result.succeeded().lines()).containsExactlyInAnyOrder("0 null", "1 blaunch", "2 blaunch");
    }

    @Test
    void aHostfileGivesSshItsPortAndUser() throws IOException {
        String script = """
                ssh node2 /usr/sbin/sshd -f /dev/null -p 2202 -h /run/keys/id -o AuthorizedKeysFile=/run/keys/id.pub \\
                  -o StrictModes=no -o UsePAM=yes -o PidFile=/run/second.pid
                for _ in {1..100}; do [[ -s /run/second.pid ]] || sleep 0.1; done
                "$@"
                """;
        Path hosts = Files.writeString(folder.resolve("hosts"), "node2 port=2202 user=root cpu=1\n");
        Result result = Command.jrun("--hostfile", hosts.toString())
                .program(Plain.class, "variables", "SSH_CONNECTION")
                .inScript(script)
                .onHosts(2)
                .run();
        assertThat(result.succeeded().out()).endsWith(" 2202\n");
    }

    private void tool(String name, String script) throws IOException {
        Path file = Files.createDirectories(folder.resolve("bin")).resolve(name);
        assertThat(Files.writeString(file, "#!/bin/sh\n" + script + "\n")
                        .toFile()
                        .setExecutable(true))
                .isTrue();
    }
}
