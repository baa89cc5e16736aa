package io.rankwire.transport.netty.socket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class EpollStreamTest {
    /** An unreadable second range stands in for a reset between the two system calls. */
    @Test
    void bytesThatLeftBeforeAWriteFailedAreCounted() throws IOException {
        assertThat(EpollSockets.obstacle()).isEmpty();
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var sockets = new EpollSockets(Duration.ofMinutes(1), () -> {});
                Arena arena = Arena.ofConfined()) {
            Stream stream = sockets.dial(null, (InetSocketAddress) server.getLocalSocketAddress());
            try (Socket peer = server.accept()) {
                long header = arena.allocate(32).address();
                MemorySegment unreadable = MemorySegment.ofAddress(8).reinterpret(100);
                var arrays = (ArrayStream) stream;
                assertThat(arrays.write(header, 32, unreadable, 100)).isEqualTo(32);
                assertThatIOException().isThrownBy(() -> arrays.write(header, 0, unreadable, 100));
                stream.close();
                assertThat(peer.getInputStream().readAllBytes()).hasSize(32);
            }
        }
    }
}
