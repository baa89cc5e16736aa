package io.rankwire.internal.protocol.eager;

import io.rankwire.internal.memory.BufferPool;
import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Waiters;
import io.rankwire.internal.protocol.credit.CreditPool;
import io.rankwire.internal.protocol.match.Contexts;
import io.rankwire.internal.protocol.match.LightReceive;
import io.rankwire.internal.protocol.match.Matcher;
import io.rankwire.internal.protocol.match.Receive;
import io.rankwire.internal.protocol.match.Unexpected;
import io.rankwire.internal.protocol.wire.Connection;
import io.rankwire.internal.protocol.wire.Wire;
import org.jspecify.annotations.Nullable;

/** Takes one peer's eager messages: straight to their receives, or to pooled buffers if they are unexpected. */
@SuppressWarnings("ReferenceEquality")
public final class EagerReceiver {
    public final Connection connection;
    private final CreditPool.Account account;
    private final Matcher matcher;
    private final Contexts contexts;
    private final Agenda agenda;
    private final Waiters waiters;
    private final BufferPool pool;

    /** Where the rest of the message under way goes: to a receive, to a buffer, or with neither nowhere. */
    private @Nullable Receive receiving;

    private @Nullable Unexpected buffering;
    private int receivedBytes;
    private int messageBytes;

    public EagerReceiver(
            Connection connection,
            CreditPool.Account account,
            Matcher matcher,
            Contexts contexts,
            Agenda agenda,
            Waiters waiters,
            BufferPool pool) {
        this.connection = connection;
        this.account = account;
        this.matcher = matcher;
        this.contexts = contexts;
        this.agenda = agenda;
        this.waiters = waiters;
        this.pool = pool;
    }

    /** The bytes of the message under way that are still to come. */
    public int missingBytes() {
        return messageBytes - receivedBytes;
    }

    public void onEager(long word0, long key, long signature, long address, int bytes) {
        int size = Wire.eagerBytes(word0);
        connection.bytesReceived += size;
        if (matcher.receives.hasLight()
                && bytes == size
                && matcher.deliverLightly(connection.rank, key, Wire.label(word0), address, bytes)) {
            account.received(size);
            return;
        }
        Receive receive = matcher.receives.take(key, connection.rank);
        if (receive != null) {
            receive.envelope = connection.envelopesReceived;
            receive.match(connection.rank, key, Wire.label(word0), signature, size);
            account.received(size);
            if (bytes == size) {
                receive.deliver(0, address, bytes, receive.mayBeTouched(waiters));
                receive.finish(agenda);
                return;
            }
            receiving = receive;
        } else if (contexts.isClosed(Wire.channel(key)) || contexts.hasFailed(key)) {
            account.received(size);
        } else {
            Unexpected message = matcher.newMessage(connection.rank, Wire.label(word0), key, signature, size);
            message.envelope = connection.envelopesReceived;
            message.buffer = pool.take(size);
            buffering = message;
            matcher.keep(message);
        }
        messageBytes = size;
        receivedBytes = 0;
        onMore(address, bytes);
    }

    public void onMore(long address, int bytes) {
        Receive receive = receiving;
        Unexpected message = buffering;
        if (receive != null) receive.deliver(receivedBytes, address, bytes, receive.mayBeTouched(waiters));
        else if (message != null) Raw.copy(address, message.buffer + receivedBytes, bytes);
        receivedBytes += bytes;
        if (receivedBytes == messageBytes) endMessage();
    }

    /** The sender cannot read the rest of the message under way. */
    public void onFailed() {
        if (receiving != null) receiving.fail(Failure.UNREADABLE);
        if (buffering != null) buffering.unreadable = true;
        receivedBytes = messageBytes;
        endMessage();
    }

    /** Gives an unexpected message, which may still be arriving, to the receive that has matched it. */
    public void deliver(Unexpected message, Receive receive) {
        boolean whole = message != buffering;
        if (message.unreadable) receive.fail(Failure.UNREADABLE);
        receive.deliver(0, message.buffer, whole ? message.size : receivedBytes, true);
        discard(message);
        if (whole) receive.finish(agenda);
        else receiving = receive;
    }

    /** The same for a light receive. Returns false, and does nothing, if the message needs a full one. */
    public boolean deliver(Unexpected message, LightReceive receive) {
        boolean whole = message.sendId == 0 && message != buffering && !message.unreadable;
        if (!whole
                || !Matcher.offer(
                        receive, message.source, message.key, message.label, message.buffer, (int) message.size))
            return false;
        discard(message);
        agenda.succeeded();
        return true;
    }

    public void discard(Unexpected message) {
        pool.give(message.buffer, message.size);
        account.received(message.size);
        if (buffering == message) buffering = null;
        matcher.forget(message);
    }

    /** The peer is gone, so the message under way will never be whole. */
    public void dropUnfinished(Failure cause) {
        if (receiving != null) receiving.fail(cause);
        if (buffering != null) discard(buffering);
        endMessage();
    }

    private void endMessage() {
        Receive receive = receiving;
        receiving = null;
        buffering = null;
        if (receive != null) receive.finish(agenda);
    }
}
