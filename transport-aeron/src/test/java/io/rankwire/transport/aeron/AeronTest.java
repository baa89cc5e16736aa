package io.rankwire.transport.aeron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportContract;
import io.rankwire.spi.TransportProvider;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.DatagramChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.agrona.CloseHelper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AeronTest extends TransportContract {
    private static final ArrayRegion EMPTY = new ArrayRegion(new byte[0], 1);

    @TempDir
    Path folder;

    private String ports = "";

    @Override
    protected TransportProvider provider(int size) {
        return new AeronProvider();
    }

    @Override
    protected boolean hasRemoteMemory() {
        return false;
    }

    @Override
    protected Map<String, String> settings() {
        var settings = new HashMap<>(Map.of("RANKWIRE_AERON_DIR", folder.toString()));
        if (!ports.isEmpty()) settings.put("RANKWIRE_PORT_RANGE", ports);
        return settings;
    }

    @Test
    void keepsNoFileWhileItRuns() throws Exception {
        greet();
        assertThat(folder).isEmptyDirectory();
    }

    /** What never has a name can neither fill a file system nor outlive a kill. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void mapsOnlyFilesWithoutANameAndLetsGoOfThem() throws Exception {
        try (WatchService watch = folder.getFileSystem().newWatchService()) {
            folder.register(watch, StandardWatchEventKinds.ENTRY_CREATE);
            greet();
            Files.createFile(folder.resolve("first"));
            assertThat(watch.take().pollEvents().getFirst().context()).hasToString("first");
        }
        assertThat(sharedMappings()).isNotEmpty().allMatch(line -> line.contains("/memfd:rankwire-aeron"));
        for (var rank : ranks) rank.close();
        assertThat(sharedMappings()).isEmpty();
    }

    @Test
    void interruptsAtAnyMomentChangeNothing() throws Exception {
        Thread victim = Thread.currentThread();
        var over = new AtomicBoolean();
        Thread pest = Thread.ofPlatform().daemon().start(() -> {
            for (; !over.get(); LockSupport.parkNanos(10_000)) victim.interrupt();
        });
        try {
            for (int round = 0; round < 10; round++) {
                connect(3);
                for (int rank = 0; rank < 3; rank++) send(rank, (rank + 1) % 3, rank, EMPTY, 0, 0);
                until("the frames", () -> {
                    Thread.interrupted(); // So that the next one comes in the middle of a poll.
                    return ranks.stream().allMatch(rank -> rank.frames.size() == 1);
                });
                assertThat(ranks).allMatch(rank -> rank.breaks.isEmpty());
                for (var rank : ranks) rank.close();
                ranks.clear();
                assertThat(Thread.getAllStackTraces().keySet())
                        .noneMatch(t -> t.getName().matches("rankwire-(aeron|nio-watcher).*"));
            }
        } finally {
            over.set(true);
            while (pest.isAlive()) Thread.onSpinWait();
            Thread.interrupted();
        }
    }

    /** A publication is set up with the secret, on a thread of its own. */
    @Test
    void anErrorWhileConnectingComesOutOfThePollAsItIs() throws Exception {
        connect(2);
        var error = new OutOfMemoryError("injected");
        var armed = new AtomicBoolean();
        var context = (TransportContext) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {TransportContext.class}, (_, method, arguments) -> {
                    if (armed.get() && method.getName().equals("secret")) throw error;
                    return method.invoke(ranks.get(1), arguments);
                });
        ranks.get(1).transport.close();
        ranks.get(1).transport = provider(2).open(context);
        List<byte[]> addresses =
                ranks.stream().map(rank -> rank.transport.address()).toList();
        for (var rank : ranks) rank.transport.meet(addresses);
        armed.set(true);
        assertThatThrownBy(() -> send(0, 1, 0, EMPTY, 0, 0)).isSameAs(error);
    }

    /** As the code gets compiled the overflow moves through the poll, and in some places it holds a socket's lock. */
    @Test
    void anOverflowWithinAPollKeepsItsTraceAndTheTransportCloses() throws Exception {
        for (int round = 0; round < 20; round++) {
            greet();
            assertThatThrownBy(this::pollWithoutEnd)
                    .isInstanceOf(StackOverflowError.class)
                    .hasStackTraceContaining("pollWithoutEnd");
            ranks.get(0).close();
            until("the break", () -> !ranks.get(1).breaks.isEmpty());
            ranks.get(1).close();
            ranks.clear();
        }
    }

    @Test
    void anInterruptedThreadConnectsAndStaysInterrupted() throws Exception {
        connect(2);
        Thread.currentThread().interrupt();
        try {
            until("the frame or a break", () -> {
                ranks.get(0).lane(1).send(0, 0, 0, EMPTY, 0, 0);
                return !ranks.get(1).frames.isEmpty() || !ranks.get(1).breaks.isEmpty();
            });
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(ranks.get(1).breaks).isEmpty();
    }

    /** The control buffer is sized for the job, and each lane takes counters from it. */
    @Test
    void aRankHasRoomForALaneToEveryPeer() throws Exception {
        connect(48);
        for (int peer = 1; peer < 48; peer++) send(peer, 0, peer, EMPTY, 0, 0);
        until("the frames", () -> ranks.get(0).frames.size() == 47);
        assertThat(ranks).allMatch(rank -> rank.breaks.isEmpty());
    }

    @Test
    void findsItsPortBehindManyThatAreTaken() throws Exception {
        List<DatagramChannel> others = new ArrayList<>();
        try {
            for (int port = 23_000; port < 23_400; port++) {
                others.add(DatagramChannel.open());
                try {
                    others.getLast().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
                } catch (BindException takenAlready) {
                    // That serves as well.
                }
            }
            ports = "23000-23499";
            greet();
            assertThat(portOf(1)).isBetween(23_400, 23_499);
        } finally {
            CloseHelper.closeAll(others);
        }
    }

    @Test
    void aClosedPeerBreaksTheLane() throws Exception {
        greet();
        ranks.get(0).close();
        until("the break", () -> !ranks.get(1).breaks.isEmpty());
        assertThat(ranks.get(1).breaks).singleElement().asString().startsWith("0: aeron to 127.0.0.1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRankThatWasGivenUpIsToldSo(boolean connected) throws Exception {
        if (connected) greet();
        else connect(2);
        ranks.get(1).transport.disconnect(0);
        send(0, 1, 1, EMPTY, 0, 0);
        until("the news", () -> !ranks.get(0).breaks.isEmpty());
        assertThat(ranks.get(0).breaks).singleElement().asString().endsWith("the peer has given up on this rank");
        assertThat(ranks.get(1).frames).hasSize(connected ? 1 : 0);
    }

    @Test
    void aLaneThatFailsAtOneEndFailsAtTheOther() throws Exception {
        greet();
        ((AeronLane) ranks.get(0).lane(1)).fail("its host has not answered");
        until("both breaks", () -> ranks.stream().noneMatch(rank -> rank.breaks.isEmpty()));
        assertThat(ranks.get(1).breaks).singleElement().asString().endsWith("the peer has given up on this rank");
    }

    @Test
    void strangersDatagramsChangeNothing() throws Exception {
        greet();
        int port = portOf(1);
        var random = new Random(3);
        try (var stranger = DatagramChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            for (int word = 1; word <= 2000; word++) {
                byte[] noise = new byte[8 + random.nextInt(random.nextBoolean() ? 40 : 2000)];
                random.nextBytes(noise);
                // Aeron's version and one of its types, so that it is not dropped at first sight.
                ByteBuffer datagram = ByteBuffer.wrap(noise)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .put(4, (byte) 0)
                        .putShort(6, (short) random.nextInt(8));
                stranger.send(datagram, new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
                send(0, 1, word, EMPTY, 0, 0);
                int frames = word + 1;
                until("the frame", () -> ranks.get(1).frames.size() >= frames);
                assertThat(ranks.get(1).frames.getLast().word0()).isEqualTo(word);
            }
        }
        assertThat(ranks.get(1).breaks).isEmpty();
        assertThat(folder).isEmptyDirectory();
    }

    @SuppressWarnings("InfiniteRecursion") // The stack's size bounds it.
    private void pollWithoutEnd() {
        ranks.get(0).transport.poll(ranks.get(0));
        pollWithoutEnd();
    }

    private int portOf(int rank) {
        return Short.toUnsignedInt(
                ByteBuffer.wrap(ranks.get(rank).transport.address()).getShort(1));
    }

    /** All but the JVM's own. */
    private static List<String> sharedMappings() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains(" rw-s ") && !line.contains("hsperfdata"))
                .toList();
    }
}
