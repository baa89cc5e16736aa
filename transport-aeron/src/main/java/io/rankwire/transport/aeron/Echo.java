package io.rankwire.transport.aeron;

import io.rankwire.internal.control.Secrets;
import io.rankwire.internal.transport.Provable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * Tries a path with a datagram that the peer's {@link Inlet} sends back. The socket is connected, as an {@link Outlet}'s
 * is, so the answer must come the way that flow control will. The datagram is the peer's {@link Keys#echo}.
 */
final class Echo implements Provable.Trial {
    private static final long FIRST_WAIT_NS = 20_000_000;
    private static final long LONGEST_WAIT_NS = 200_000_000;

    private final InetSocketAddress peer;
    private final ByteBuffer question;
    private final ByteBuffer answer = ByteBuffer.allocate(Secrets.BYTES);
    private @Nullable DatagramChannel socket;
    private long dueNs = System.nanoTime();
    private long waitNs = FIRST_WAIT_NS;

    Echo(InetSocketAddress peer, Keys keys) {
        this.peer = peer;
        question = ByteBuffer.wrap(keys.echo());
    }

    @Override
    public boolean advance() {
        try {
            if (System.nanoTime() - dueNs >= 0) ask();
            return socket != null
                    && socket.read(answer.clear()) > 0
                    && answer.flip().equals(question);
        } catch (IOException refusedOrUnrouted) {
            close();
            return false;
        }
    }

    @Override
    public void close() {
        CloseHelper.quietClose(socket);
        socket = null;
    }

    private void ask() throws IOException {
        dueNs = System.nanoTime() + waitNs;
        waitNs = Math.min(2 * waitNs, LONGEST_WAIT_NS);
        if (socket == null) {
            socket = DatagramChannel.open();
            socket.connect(peer).configureBlocking(false);
        }
        socket.write(question.duplicate());
    }
}
