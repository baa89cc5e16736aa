package io.rankwire.transport.aeron;

import io.aeron.driver.DataPacketDispatcher;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.media.ReceiveChannelEndpoint;
import io.aeron.driver.media.UdpChannel;
import io.aeron.protocol.DataHeaderFlyweight;
import io.aeron.protocol.HeaderFlyweight;
import io.aeron.protocol.SetupFlyweight;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.status.AtomicCounter;
import org.jspecify.annotations.Nullable;

/** The socket on which all of a rank's data arrives. It shows the driver only what its gate admits. */
final class Inlet extends ReceiveChannelEndpoint {
    interface Gate {
        /** Whether the driver may make a log for this stream. */
        boolean admits(SetupFlyweight setup);

        /** Whether this stream has been admitted. */
        boolean knows(int streamId, int sessionId);
    }

    private final Pass pass;
    private final Gate gate;

    Inlet(
            UdpChannel channel,
            DataPacketDispatcher dispatcher,
            AtomicCounter status,
            MediaDriver.Context context,
            Pass pass,
            Gate gate) {
        super(channel, dispatcher, status, context);
        this.pass = pass;
        this.gate = gate;
    }

    @Override
    public @Nullable InetSocketAddress receive(ByteBuffer buffer) {
        InetSocketAddress from = pass.readsData ? super.receive(buffer) : null;
        byte[] echo = pass.echo;
        if (from == null || echo == null || buffer.position() != echo.length) return from;
        byte[] received = new byte[echo.length];
        buffer.get(0, received);
        if (!MessageDigest.isEqual(received, echo)) return from;
        pass.datagrams++;
        try {
            receiveDatagramChannel.send(buffer.flip(), from);
        } catch (IOException noWayBack) {
            // Which is what the asker wants to know.
        }
        return null;
    }

    /** The missing fields of a shorter datagram would be read from the one before it. */
    @Override
    public boolean isValidFrame(UnsafeBuffer buffer, int length) {
        int type = buffer.getShort(HeaderFlyweight.TYPE_FIELD_OFFSET);
        int least = type == HeaderFlyweight.HDR_TYPE_SETUP
                ? SetupFlyweight.HEADER_LENGTH
                : DataHeaderFlyweight.HEADER_LENGTH;
        return length >= least && type != HeaderFlyweight.HDR_TYPE_RTTM && super.isValidFrame(buffer, length);
    }

    @Override
    public int onDataPacket(
            DataHeaderFlyweight header, UnsafeBuffer buffer, int length, InetSocketAddress from, int index) {
        if (!gate.knows(header.streamId(), header.sessionId())) return 0;
        if (header.frameLength() != 0) pass.datagrams++;
        return super.onDataPacket(header, buffer, length, from, index);
    }

    @Override
    public void onSetupMessage(
            SetupFlyweight setup, UnsafeBuffer buffer, int length, InetSocketAddress from, int index) {
        if (gate.admits(setup)) super.onSetupMessage(setup, buffer, length, from, index);
    }
}
