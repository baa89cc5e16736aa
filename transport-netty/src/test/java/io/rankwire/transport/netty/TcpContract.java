package io.rankwire.transport.netty;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportContract;
import io.rankwire.spi.TransportProvider;
import io.rankwire.spi.TransportUnavailableException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The shared contract, and what TCP promises besides, for one kind of socket. */
abstract class TcpContract extends TransportContract {
    private final boolean epoll;
    private final Map<String, String> settings = new HashMap<>();

    TcpContract(boolean epoll, boolean tls) {
        this.epoll = epoll;
        settings.put("RANKWIRE_TLS", Boolean.toString(tls));
    }

    boolean allowsBoringSsl(int rank) {
        return true;
    }

    @Override
    protected Map<String, String> settings() {
        return settings;
    }

    @Override
    protected boolean hasRemoteMemory() {
        return true;
    }

    @Override
    protected TransportProvider provider(int size) {
        return new TransportProvider() {
            @Override
            public String name() {
                return "tcp";
            }

            @Override
            public int preference() {
                return 0;
            }

            @Override
            public boolean confidential() {
                return true;
            }

            @Override
            public List<String> describe(Map<String, String> given) {
                return List.of();
            }

            @Override
            public Transport open(TransportContext context) throws TransportUnavailableException {
                return TcpTransport.open(context, epoll, allowsBoringSsl(context.rank()));
            }
        };
    }

    @Test
    void aClosedPeerBreaksTheLaneBehindItsFrames() throws Exception {
        greet();
        send(0, 1, 1, new ArrayRegion(new byte[9], 1), 0, 9);
        ranks.get(0).close();
        until("the break", () -> !ranks.get(1).breaks.isEmpty());
        assertThat(ranks.get(1).frames).hasSize(2);
        assertThat(ranks.get(1).breaks).singleElement().asString().startsWith("0: tcp to 127.0.0.1");
    }

    @Test
    void strangersAreDroppedAndCannotKeepARankOut() throws Exception {
        connect(2);
        List<SocketChannel> strangers = new ArrayList<>();
        try {
            for (int i = 0; i < Connector.MAX_UNPROVED + 10; i++) strangers.add(callRankOne());
            for (SocketChannel oldest : strangers.subList(0, 10)) until("the oldest to go", () -> isDropped(oldest));
            byte[] noise = new byte[40_000];
            new Random(1).nextBytes(noise);
            noise[0] = settings.get("RANKWIRE_TLS").equals("true") ? Opening.ENCRYPTED : Opening.PLAIN;
            strangers.getLast().write(ByteBuffer.wrap(noise));
            until("the babbler to go", () -> isDropped(strangers.getLast()));
            send(0, 1, 0, new ArrayRegion(new byte[9], 1), 0, 9);
            until("the frame", () -> ranks.get(1).frames.size() == 1);
            assertThat(ranks.get(1).breaks).isEmpty();
        } finally {
            for (SocketChannel stranger : strangers) stranger.close();
        }
    }

    @Test
    void aSilentStrangerIsTimedOut() throws Exception {
        settings.put("RANKWIRE_HOST_TIMEOUT", "100ms");
        connect(2);
        try (SocketChannel stranger = callRankOne()) {
            until("the stranger to go", () -> isDropped(stranger));
        }
        assertThat(ranks.get(1).breaks).isEmpty();
    }

    int portOfRankOne() {
        return Short.toUnsignedInt(
                ByteBuffer.wrap(ranks.get(1).transport.address()).getShort(1));
    }

    private SocketChannel callRankOne() throws IOException {
        var channel = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), portOfRankOne()));
        channel.configureBlocking(false);
        ranks.get(1).transport.poll(ranks.get(1));
        return channel;
    }

    private static boolean isDropped(SocketChannel stranger) {
        try {
            return stranger.read(ByteBuffer.allocate(256)) < 0;
        } catch (IOException reset) {
            return true;
        }
    }

    @Test
    void theRanksOfAJvmShareOneThreadWhichEndsWithTheLast() throws Exception {
        connect(5);
        assertThat(watcherThreads()).isOne();
        for (int rank = 1; rank < 5; rank++) ranks.get(rank).close();
        assertThat(watcherThreads()).isOne();
        ranks.get(0).close();
        assertThat(watcherThreads()).isZero();
    }

    private static long watcherThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("rankwire.*watcher"))
                .count();
    }
}
