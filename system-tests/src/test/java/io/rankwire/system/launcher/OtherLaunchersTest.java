package io.rankwire.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real Slurm, MPICH and Open MPI. */
@Tag("testbed")
class OtherLaunchersTest {
    @ParameterizedTest
    @ValueSource(strings = {"pmi2", "pmix"})
    void srunCarriesClosesAndDeaths(String plugin) {
        heardBoth(Command.of("srun", "-n", "3", "--mpi=" + plugin)
                .java(Probe.class, "first-leaves-early")
                .withSlurm()
                .run());
    }

    @Test
    void srunWithoutPmiGivesTheRemedy() {
        Result result = Command.of("srun", "-n", "2", "--mpi=none")
                .java(Probe.class, "hello")
                .withSlurm()
                .run()
                .exitedWith(1);
        assertThat(result.err()).contains("--mpi=pmi2");
        assertThat(result.out()).isEmpty();
    }

    @Test
    void jrunTakesItsHostsFromAnAllocation() {
        Result result = Command.of("salloc", "-n", "3", Command.JRUN, "--stage")
                .program(Probe.class, "hello")
                .withSlurm()
                .run();
        assertThat(result.succeeded().lines()).hasSize(3).allMatch(line -> line.matches("[012]/3 \\S+ true"));
    }

    @Test
    void mpichSpansHosts() {
        var mpiexec = Command.of("mpiexec.mpich", "-iface", "eth0", "-hosts", "node1,node2,node3", "-n", "3");
        heardBoth(mpiexec.java(Probe.class, "first-leaves-early").onHosts(3).run());
    }

    @Test
    void mpichsPortServesAsItsSocketDoes() {
        var mpiexec = Command.of("mpiexec.mpich", "-pmi-port", "-iface", "eth0", "-hosts", "node1,node2", "-n", "3");
        heardBoth(mpiexec.java(Probe.class, "first-leaves-early").onHosts(2).run());
    }

    @Test
    void aMissingLibpmixNamesItsPackage() {
        String hide = "for file in /usr/lib/*/libpmix.so.2; do mount --bind /dev/null $file; done; \"$@\"";
        Result result = Command.of()
                .java(Probe.class, "hello")
                .inScript(hide)
                .onHosts(1)
                .env("PMIX_RANK", 0)
                .run();
        assertThat(result.exitedWith(1).err()).contains("install libpmix2");
    }

    @Test
    void openMpiSpansHosts() {
        var mpirun = Command.of(
                "mpirun.openmpi",
                "--allow-run-as-root",
                "--mca",
                "oob_tcp_if_include",
                "eth0",
                "-H",
                "node1,node2,node3");
        heardBoth(mpirun.java(Probe.class, "first-leaves-early").onHosts(3).run());
    }

    @Test
    void aCoordinatorWhoseNameIsLoopbackOnItsOwnHostIsReached() {
        String script = """
                echo '127.0.1.1 node1' >/run/own-hosts
                unshare --mount sh -c 'mount --bind /run/own-hosts /etc/hosts && RANKWIRE_RANK=0 exec "$@"' sh "$@" &
                RANKWIRE_RANK=1 ip netns exec node2 "$@" && wait $!
                """;
        Result result = Command.of()
                .java(Probe.class, "hello")
                .inScript(script)
                .onHosts(2)
                .env("RANKWIRE_COORDINATOR", "node1:7000")
                .env("RANKWIRE_SIZE", 2)
                .env("RANKWIRE_SECRET", "sixteen characters")
                .env("RANKWIRE_TLS", true)
                .run();
        assertThat(result.succeeded().lines()).hasSize(2).allMatch(line -> line.endsWith("false"));
    }

    private static void heardBoth(Result result) {
        assertThat(result.succeeded().lines()).contains("2 heard closed 0", "2 heard died 1");
    }
}
