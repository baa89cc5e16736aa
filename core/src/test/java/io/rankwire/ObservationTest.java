package io.rankwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated
class ObservationTest {
    @Test
    void trafficIsCountedByPeerAndLane() {
        Jobs.SHARED_MEMORY.run(3, Map.of("RANKWIRE_JMX", "true"), world -> {
            if (world.rank() == 1) return;
            for (Span data : List.of(
                    Span.of(new int[2]), Span.of(new byte[1 << 20]), world.job().allocate(DataType.BYTE, 1 << 20))) {
                if (world.rank() == 0) world.send(data, 2, 0);
                else world.recv(data, 0, 0);
            }
            long bytes = 8 + (2 << 20);
            Traffic traffic = world.job().traffic().getFirst();
            assertThat(world.job().traffic()).hasSize(1);
            assertThat(traffic.peer()).isEqualTo(2 - world.rank());
            assertThat(List.of(
                            traffic.messagesSent(),
                            traffic.bytesSent(),
                            traffic.messagesReceived(),
                            traffic.bytesReceived()))
                    .isEqualTo(world.rank() == 0 ? List.of(3L, bytes, 0L, 0L) : List.of(0L, 0L, 3L, bytes));
            if (world.rank() == 2) return;
            assertThat(traffic.bytesSentByLane()).isEqualTo(Map.of("shm", bytes));
            MBeanServer server = ManagementFactory.getPlatformMBeanServer();
            ObjectName bean = server.queryNames(new ObjectName("io.rankwire:rank=0,*"), null)
                    .iterator()
                    .next();
            assertThat(server.getAttribute(bean, "MessagesSent")).isEqualTo(3L);
            assertThat(server.getAttribute(bean, "Peer2.BytesSent.shm")).isEqualTo(bytes);
            assertThat(server.getMBeanInfo(bean).getAttributes()).hasSize(11);
        });
        assertThat(ManagementFactory.getPlatformMBeanServer().getDomains()).doesNotContain("io.rankwire");
    }

    @Test
    void aRecordingThatStartsInMidJobSeesMessagesAndCollectives(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("recording.jfr");
        try (var recording = new Recording()) {
            recording.enable("io.rankwire.Message").withoutThreshold();
            recording.enable("io.rankwire.Collective").withoutThreshold();
            Rankwire.run(2, world -> {
                world.barrier();
                if (world.rank() == 0) {
                    recording.start();
                    world.send(Span.of(new int[3]), 1, 7);
                    world.bcast(Span.of(new double[5]), 0);
                } else {
                    world.recv(Span.of(new int[3]), 0, 7);
                    world.bcast(Span.of(new double[5]), 0);
                }
            });
            recording.dump(file);
        }
        List<RecordedEvent> events = RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.hasField("communicator") && event.getInt("rank") == 0)
                .toList();
        assertThat(events)
                .map(event ->
                        event.getString("call") + " " + event.getLong("bytes") + " " + event.getString("communicator"))
                .containsExactly("send 12 world", "bcast 40 world");
        assertThat(events.getFirst().getInt("tag")).isEqualTo(7);
        assertThat(events.getLast().getInt("number")).isEqualTo(2);
    }

    @Test
    void eachCallOfTheProgramsIsOneEventUnderItsOwnName(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("recording.jfr");
        try (var recording = new Recording()) {
            for (String kind : List.of("Message", "Collective", "Region"))
                recording.enable("io.rankwire." + kind).withoutThreshold();
            recording.start();
            Rankwire.run(2, world -> {
                int other = 1 - world.rank();
                try (var _ = world.job().region("all of it");
                        Grid ring = Grid.of(world, new int[1], true);
                        Window window = Window.of(world, Span.of(new int[1]))) {
                    ring.allToAll(Span.of(new int[2]), Span.of(new int[2]));
                    ring.exchangeHaloAsync(Span.of(new int[3]), new long[] {3}, 1)
                            .await();
                    world.sendRecv(Span.of(new int[1]), other, Span.of(new int[1]), other, 0);
                    world.send("text", Codec.STRING, other, 0);
                    world.recv(Codec.STRING, other, 0);
                    world.sendAsync("more", Codec.STRING, other, 0).await();
                    world.claim(other, 0).recv(Span.of(new byte[4]));
                    world.allToAll(List.of("a", "bc"), Codec.STRING);
                    world.dup().close();
                    window.fence();
                    window.put(Span.of(new int[1]), other, 0);
                }
            });
            recording.dump(file);
        }
        assertThat(RecordingFile.readAllEvents(file).stream()
                        .filter(event -> event.hasField("rank") && event.getInt("rank") == 0)
                        .sorted(Comparator.comparing(RecordedEvent::getStartTime)))
                .map(event -> event.hasField("call")
                        ? event.getString("call") + " " + event.getLong("bytes")
                        : event.getString("name"))
                .containsExactly(
                        "all of it",
                        "Grid.of 0",
                        "Window.of 0",
                        "Grid.allToAll 8",
                        "Grid.exchangeHaloAsync 8",
                        "sendRecv 4",
                        "send 4",
                        "recv 4",
                        "sendAsync 4",
                        "claim 0",
                        "recv 4",
                        "allToAll 3",
                        "dup 0",
                        "Window.fence 0",
                        "Window.put 4",
                        "Window.close 0");
    }

    @Test
    void anInterruptedRunSaysWhereItsRanksWere() {
        Thread caller = Thread.currentThread();
        var waiter = new CompletableFuture<Thread>();
        assertThatThrownBy(() -> Rankwire.run(2, world -> {
                    if (world.rank() == 0) {
                        waiter.complete(Thread.currentThread());
                        world.barrier();
                    } else {
                        Jobs.untilAsleep(waiter.get());
                        caller.interrupt();
                        new CountDownLatch(1).await();
                    }
                }))
                .isInstanceOf(WaitInterruptedException.class)
                .hasMessageContainingAll(
                        "rank 1: not waiting",
                        "rank 0: barrier #1 on world",
                        "waiting for rank 1",
                        "ObservationTest.java:");
        assertThat(Thread.interrupted()).isTrue();
    }
}
