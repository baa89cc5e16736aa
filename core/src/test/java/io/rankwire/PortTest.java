package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PortTest {
    private static final Duration LONG = Duration.ofSeconds(30);

    @Test
    void twoJobsMeetAndMerge() {
        var name = new CompletableFuture<String>();
        var client = CompletableFuture.runAsync(() -> Rankwire.run(2, world -> {
            try (Bridge bridge = world.connect(world.rank() == 0 ? name.get() : null, 0, LONG)) {
                assertThat(bridge.remote().size()).isEqualTo(3);
                assertThat(bridge.remote().translate(0, world.group())).isEqualTo(Communicator.NO_RANK);
                bridge.send("from " + world.rank(), Codec.STRING, 2, 0);
                assertThat(bridge.merge(true).allGather("client", Codec.STRING))
                        .containsExactly("server", "server", "server", "client", "client");
            }
        }));
        Rankwire.run(3, world -> {
            Port port = world.rank() == 1 ? world.job().openPort() : null;
            if (port != null) name.complete(port.name());
            try (Bridge bridge = world.accept(port, 1, LONG)) {
                assertThat(bridge.local().group()).isEqualTo(world.group());
                if (world.rank() == 2)
                    assertThat(bridge.recv(Codec.STRING, 1, 0).value()).isEqualTo("from 1");
                if (world.rank() == 2) bridge.recv(Codec.STRING, 0, 0);
                Communicator both = bridge.merge(false);
                both.allGather("server", Codec.STRING);
                assertThatThrownBy(() -> both.grow(Duration.ZERO)).isInstanceOf(IllegalArgumentException.class);
            }
        });
        client.join();
    }

    @Test
    void twoHalvesOfOneJobMeetAgainAndAgain() {
        Rankwire.run(4, world -> {
            Communicator half = world.split(world.rank() / 2, 0);
            Port port = world.rank() == 0 ? world.job().openPort() : null;
            String name = world.bcast(port == null ? null : port.name(), Codec.STRING, 0);
            for (int round = 0; round < 3; round++) {
                try (Bridge bridge = world.rank() < 2 ? half.accept(port, 0, LONG) : half.connect(name, 1, LONG)) {
                    int[] other = {-1};
                    bridge.sendRecv(Span.of(new int[] {world.rank()}), half.rank(), Span.of(other), half.rank(), 0);
                    assertThat(other[0])
                            .isEqualTo(world.rank() ^ 2)
                            .isEqualTo(bridge.remote().translate(half.rank(), world.group()));
                }
            }
        });
    }

    @Test
    void whatGoesWrongAtTheRootIsThrownOnAllRanks() {
        Rankwire.run(2, world -> {
            Port port = world.rank() == 0 ? world.job().openPort() : null;
            String name = port == null ? null : port.name();
            Duration brief = Duration.ofMillis(50);
            assertThatThrownBy(() -> world.accept(port, 0, brief))
                    .isInstanceOf(WaitTimeoutException.class)
                    .hasMessageContaining("nobody has connected");
            assertThatThrownBy(() -> world.connect(name, 0, brief))
                    .isInstanceOf(WaitTimeoutException.class)
                    .hasMessageContaining("nobody has accepted");
            assertThatThrownBy(() -> world.accept(port, 1, brief)).isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> world.accept(port, 2, brief)).isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> world.connect(name, world.rank(), brief))
                    .isInstanceOf(CollectiveMismatchException.class);
            assertThatThrownBy(() -> world.connect("node1:7000", 0, LONG)).isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> world.spawn(List.of(List.of("-n", "1", "Worker")), 0, LONG))
                    .hasMessageContaining("only jrun");
            String forged = name == null ? null : name.replaceFirst("/\\p{XDigit}{64}/", "/" + "0".repeat(64) + "/");
            assertThatThrownBy(() -> world.connect(forged, 0, LONG)).hasMessageContaining("another secret");
            if (port != null) port.close();
            assertThatThrownBy(() -> world.accept(port, 0, LONG)).hasMessageContaining("the port is closed");
            assertThatThrownBy(() -> world.connect(name, 0, LONG)).hasMessageContaining("the port cannot be used");
            assertThat(world.allReduce(1, Op.SUM)).isEqualTo(2);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Timeout(20)
    void aRootThatWaitsHearsOfALossOnItsOwnSide(boolean accepts) {
        Duration longerThanTheTest = Duration.ofHours(1);
        Rankwire.run(3, world -> {
            if (world.rank() == 2) return;
            Port port = world.rank() == 0 ? world.job().openPort() : null;
            assertThatThrownBy(() -> {
                        if (accepts) world.accept(port, 0, longerThanTheTest);
                        else world.connect(port == null ? null : port.name(), 0, longerThanTheTest);
                    })
                    .isInstanceOfSatisfying(
                            RankFailedException.class,
                            e -> assertThat(e.ranks()).containsExactly(2));
        });
    }

    @Test
    @Timeout(20)
    void closingTheJobEndsAWaitInConnect() {
        Rankwire.run(1, server -> {
            String name = server.job().openPort().name();
            Rankwire.run(1, world -> {
                var _ = CompletableFuture.runAsync(
                        world.job()::close, CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS));
                assertThatThrownBy(() -> world.connect(name, 0, Duration.ofHours(1)))
                        .hasMessageContaining("closed");
            });
        });
    }

    @Test
    @Timeout(20)
    void aPortIsRefusedIfTheJobClosesWhileItOpens() {
        Rankwire.run(1, world -> {
            Job job = world.job();
            var opening = new FutureTask<>(job::openPort);
            // The job's monitor holds the call up after its start, until the close has dealt with all ports.
            synchronized (job) {
                Thread opener = Thread.ofPlatform().start(opening);
                while (opener.getState() != Thread.State.BLOCKED && opener.isAlive()) Thread.sleep(1);
                job.close();
            }
            assertThatThrownBy(opening::get, "a port that opens now would never be closed")
                    .cause()
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessage("openPort: the job is closed");
        });
    }

    @Test
    void anAbortEndsOnlyItsOwnJob() {
        var name = new CompletableFuture<String>();
        var client = CompletableFuture.runAsync(() -> Rankwire.run(
                1, world -> world.connect(name.get(), 0, LONG).merge(true).abort(3, "gone")));
        Rankwire.run(1, world -> {
            Port port = world.job().openPort();
            name.complete(port.name());
            assertThatThrownBy(() -> world.accept(port, 0, LONG).merge(false).barrier())
                    .isInstanceOf(RankFailedException.class);
            assertThat(world.allReduce(1, Op.SUM)).isOne();
        });
        assertThatThrownBy(client::join).hasMessageContaining("gone");
    }
}
