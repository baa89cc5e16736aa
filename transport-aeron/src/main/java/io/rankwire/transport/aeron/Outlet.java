package io.rankwire.transport.aeron;

import static io.aeron.protocol.DataHeaderFlyweight.HEADER_LENGTH;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.aeron.Publication;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.media.SendChannelEndpoint;
import io.aeron.driver.media.UdpChannel;
import io.aeron.protocol.DataHeaderFlyweight;
import io.aeron.protocol.HeaderFlyweight;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.nio.ByteBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.status.AtomicCounter;
import org.jspecify.annotations.Nullable;

/** The socket of one publication. Unlike Aeron's own, it tells how far it has sent and what came back. */
final class Outlet extends SendChannelEndpoint {
    /** A receiver learns of a lost last datagram only from a heartbeat, and the driver's first comes after 100 ms. */
    private static final long FIRST_NUDGE_NS = 2_000_000;

    private static final long LAST_NUDGE_NS = 32_000_000;

    /** Each heartbeat wakes the peer, so a lane that has been idle for this long sends only one in as long. */
    private static final long IDLE_NS = 1_000_000_000;

    private final Pass pass;
    private final int initialTermId;
    private final int termBytes;
    private final UnsafeBuffer datagram = new UnsafeBuffer(0, 0);
    private final ByteBuffer nudge = ByteBuffer.allocateDirect(HEADER_LENGTH);
    private long sentNs;
    private long heartbeatNs;
    private long nudgeAfterNs = Long.MAX_VALUE;

    /** The position up to which all data has been with the kernel. */
    long sentPosition;

    /** When the peer's driver last answered. */
    long heardNs;

    /** Whether the peer's kernel has said that its socket is gone. */
    boolean refused;

    Outlet(UdpChannel channel, AtomicCounter status, MediaDriver.Context context, Pass pass, int initialTermId) {
        super(channel, status, context);
        this.pass = pass;
        this.initialTermId = initialTermId;
        this.termBytes = context.publicationTermBufferLength();
        heardNs = pass.nowNs;
        sentNs = pass.nowNs;
        heartbeatNs = pass.nowNs;
    }

    @Override
    public int send(ByteBuffer buffer) {
        int bytes = buffer.remaining();
        datagram.wrap(buffer, buffer.position(), bytes);
        if (datagram.getShort(HeaderFlyweight.TYPE_FIELD_OFFSET, LITTLE_ENDIAN) > HeaderFlyweight.HDR_TYPE_DATA)
            return write(buffer);
        if (datagram.getInt(HeaderFlyweight.FRAME_LENGTH_FIELD_OFFSET) == 0) {
            if (pass.nowNs - sentNs > IDLE_NS && pass.nowNs - heartbeatNs < IDLE_NS) return bytes;
            heartbeatNs = pass.nowNs;
            return write(buffer);
        }
        int terms = datagram.getInt(DataHeaderFlyweight.TERM_ID_FIELD_OFFSET, LITTLE_ENDIAN) - initialTermId;
        int offset = datagram.getInt(DataHeaderFlyweight.TERM_OFFSET_FIELD_OFFSET, LITTLE_ENDIAN);
        if (write(buffer) < bytes) return 0;
        sentPosition = Math.max(sentPosition, (long) terms * termBytes + offset + bytes);
        sentNs = pass.nowNs;
        nudgeAfterNs = FIRST_NUDGE_NS;
        pass.datagrams++;
        return bytes;
    }

    @Override
    public @Nullable InetSocketAddress receive(ByteBuffer buffer) {
        if (!pass.readsControl || !receiveDatagramChannel.isOpen()) return null;
        try {
            var from = (InetSocketAddress) receiveDatagramChannel.receive(buffer.clear());
            if (from != null) heardNs = pass.nowNs;
            return from;
        } catch (IOException e) {
            refused |= e instanceof PortUnreachableException;
            return null;
        }
    }

    /** Sends an early heartbeat if one is due. */
    void nudge(Publication publication) {
        if (pass.nowNs - sentNs < nudgeAfterNs) return;
        nudgeAfterNs = nudgeAfterNs < LAST_NUDGE_NS ? 4 * nudgeAfterNs : Long.MAX_VALUE;
        nudge.clear()
                .order(LITTLE_ENDIAN)
                .put(HeaderFlyweight.FLAGS_FIELD_OFFSET, (byte) DataHeaderFlyweight.BEGIN_AND_END_FLAGS)
                .putShort(HeaderFlyweight.TYPE_FIELD_OFFSET, (short) HeaderFlyweight.HDR_TYPE_DATA)
                .putInt(DataHeaderFlyweight.TERM_OFFSET_FIELD_OFFSET, (int) (sentPosition % termBytes))
                .putInt(DataHeaderFlyweight.SESSION_ID_FIELD_OFFSET, publication.sessionId())
                .putInt(DataHeaderFlyweight.STREAM_ID_FIELD_OFFSET, publication.streamId())
                .putInt(DataHeaderFlyweight.TERM_ID_FIELD_OFFSET, initialTermId + (int) (sentPosition / termBytes));
        write(nudge);
    }

    /** Any other error counts as a full socket: the driver tries again, and a lasting one shows as silence. */
    private int write(ByteBuffer buffer) {
        try {
            return sendDatagramChannel.write(buffer);
        } catch (IOException e) {
            refused |= e instanceof PortUnreachableException;
            return 0;
        }
    }
}
