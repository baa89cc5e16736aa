package io.rankwire.transport.aeron;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.spi.TransportContract;
import io.rankwire.spi.TransportProvider;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.DatagramChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AeronTest extends TransportContract {
    private static final ArrayRegion EMPTY = new ArrayRegion(new byte[0], 1);

    @TempDir
    Path folder;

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
        return Map.of("RANKWIRE_AERON_DIR", folder.toString());
    }

    @Test
    void keepsNoFileWhileItRuns() throws Exception {
        greet();
        assertThat(folder).isEmptyDirectory();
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

    @Test
    void aClosedPeerBreaksTheLane() throws Exception {
        greet();
        ranks.get(0).close();
        until("the break", () -> !ranks.get(1).breaks.isEmpty());
        assertThat(ranks.get(1).breaks).singleElement().asString().startsWith("0: aeron to 127.0.0.1");
    }

    @Test
    void strangersDatagramsChangeNothing() throws Exception {
        greet();
        int port = Short.toUnsignedInt(
                ByteBuffer.wrap(ranks.get(1).transport.address()).getShort(1));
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
}
