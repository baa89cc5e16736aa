package io.rankwire.system.network;

import static io.rankwire.system.network.LoopbackTest.TOUR;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.system.harness.Command;
import io.rankwire.system.harness.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Tour over the network, in plain JVMs that something other than {@code jrun} has started. */
@Tag("testbed")
class ForeignTourTest {
    @ParameterizedTest
    @ValueSource(strings = {"pmi2", "pmix"})
    void underSrun(String plugin) {
        passes(tour("srun", "-n", "3", "--mpi=" + plugin).withSlurm().env("RANKWIRE_TRANSPORTS", "tcp"));
    }

    @Test
    void underMpich() {
        passes(tour("mpiexec.mpich", "-iface", "eth0", "-hosts", "node1,node2,node3", "-n", "3")
                .onHosts(3));
    }

    /** A dormant link is in the state that every new one has for up to a second: it works, and is not yet "running". */
    @Test
    void overLinksThatAreNotYetCalledRunning() {
        String script = "for host in node1 node2; do ip -n $host link set eth0 state dormant; done; exec \"$@\"";
        passes(tour("mpiexec.mpich", "-iface", "eth0", "-hosts", "node1,node2", "-n", "2")
                .inScript(script)
                .onHosts(2));
    }

    @Test
    void underOpenMpi() {
        passes(tour(
                        "mpirun.openmpi",
                        "--allow-run-as-root",
                        "--mca",
                        "oob_tcp_if_include",
                        "eth0",
                        "-H",
                        "node1,node2,node3")
                .onHosts(3));
    }

    @Test
    void withACoordinatorWhoseNameIsLoopbackOnItsOwnHost() {
        passes(withCoordinator());
    }

    @Test
    void aeronNamesTheFlagThatItLacks() {
        Result result =
                withCoordinator().env("RANKWIRE_TRANSPORTS", "aeron").run().exitedWith(1);
        assertThat(result.err()).contains("no lane in common", "--add-opens java.base/jdk.internal.misc=ALL-UNNAMED");
    }

    private static Command withCoordinator() {
        String script = """
                echo '127.0.1.1 node1' >/run/own-hosts
                unshare --mount sh -c 'mount --bind /run/own-hosts /etc/hosts && RANKWIRE_RANK=0 exec "$@"' sh "$@" &
                RANKWIRE_RANK=1 RANKWIRE_HOST_NAME=node2 ip netns exec node2 "$@" && wait $!
                """;
        return tour().inScript(script)
                .onHosts(2)
                .env("RANKWIRE_COORDINATOR", "node1:7000")
                .env("RANKWIRE_PORT_RANGE", "7000-7003")
                .env("RANKWIRE_SIZE", 2)
                .env("RANKWIRE_SECRET", "sixteen characters");
    }

    private static Command tour(String... launcher) {
        String source = Command.CHECKOUT.resolve(TOUR).toString();
        return Command.of(launcher)
                .args(
                        Command.JAVA,
                        "--enable-native-access=ALL-UNNAMED",
                        "-XX:-UsePerfData",
                        "-cp",
                        Command.library(),
                        source);
    }

    private static void passes(Command command) {
        assertThat(command.run().succeeded().out()).contains("tour ok");
    }
}
