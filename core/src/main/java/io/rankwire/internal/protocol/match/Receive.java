package io.rankwire.internal.protocol.match;

import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Observer;
import io.rankwire.internal.protocol.wire.Wire;
import org.jspecify.annotations.Nullable;

/** A wish for a message, or with {@link #probeOnly()} for a look at one. */
public final class Receive extends Transfer {
    private KeyedQueues.@Nullable Node<Receive> node;
    private KeyedQueues.@Nullable Node<Receive> contextNode;

    /** When it was posted, to choose between a wildcard and an exact match. */
    long order;

    public boolean probe;
    public boolean claiming;

    /** The claim that it made as a probe, or that it shows as a receive; or else 0. */
    int claim;

    public boolean matched;
    long messageBytes;
    int messageLabel;
    long messageSignature;

    /** How many of the message's bytes go to its memory. */
    public long limit;

    private @Nullable Spill spilled;

    /** Makes it finish when a message could be received, and leave that message where it is. */
    public void probeOnly() {
        probe = true;
    }

    /** Makes it a probe that also sets the message aside, for the receive that shows its {@link #claim()}. */
    public void claimOnly() {
        probe = true;
        claiming = true;
    }

    public int claim() {
        return claim;
    }

    /** Makes it take the message that a probe has set aside. It must name that message's source and tag. */
    public void redeem(int claim) {
        this.claim = claim;
    }

    public int tag() {
        return tag;
    }

    public long messageBytes() {
        return messageBytes;
    }

    public int messageLabel() {
        return messageLabel;
    }

    /** The type that it was given. */
    public int typeCode() {
        return label;
    }

    /** Whether a message was consumed that did not fit it. */
    public boolean isMisfit() {
        Failure failure = failure();
        return failure != null && failure.kind() == Failure.Kind.MISFIT;
    }

    public long messageSignature() {
        return messageSignature;
    }

    /** The bytes that it has room for. */
    public long capacity() {
        return bytes;
    }

    /** Once it is done, has the owner of its memory write what arrived while the owner was away. Needs no lock. */
    public void settle() {
        if (spilled == null) return;
        spilled.moveTo(region, offset);
        spilled = null;
        if (!region.alive()) fail(Failure.MEMORY_CLOSED);
    }

    @Override
    void prepared(int member) {
        probe = false;
        claiming = false;
        claim = 0;
        matched = false;
    }

    KeyedQueues.Node<Receive> node() {
        if (node == null) node = new KeyedQueues.Node<>(this);
        return node;
    }

    KeyedQueues.Node<Receive> contextNode() {
        if (contextNode == null) contextNode = new KeyedQueues.Node<>(this);
        return contextNode;
    }

    /** A collective's tag is its number, which wraps round through the wildcard's. */
    public boolean takesAnyTag() {
        return tag == ANY && !collective;
    }

    public long key() {
        return Wire.key(context.channel() | (collective ? Wire.COLLECTIVE_CHANNEL : 0), claim != 0 ? claim : tag);
    }

    public void match(Unexpected message) {
        envelope = message.envelope;
        match(message.source, message.key, message.label, message.signature, message.size);
    }

    /** Binds it to a message. */
    public void match(int source, long key, int label, long signature, long size) {
        matched = true;
        if (context.polledAlone) context.polledAlone = false;
        peer = source;
        tag = Wire.tag(key);
        messageLabel = label;
        messageSignature = signature;
        messageBytes = size;
        limit = Math.min(size, bytes);
        if (collective && (signature != this.signature || label != this.label || size != bytes)) {
            limit = 0;
            fail(Failure.FOREIGN_MESSAGE);
        } else if (label != this.label && label != 0 && this.label != 0 && size > 0) {
            limit = 0;
            fail(Failure.WRONG_TYPE);
        } else if (size > bytes && !probe) {
            fail(Failure.TRUNCATED);
        }
        if (staged instanceof Staged.Incoming incoming) incoming.onMatch();
    }

    /** Takes a piece of the message, which starts {@code at} bytes into it. */
    public void deliver(long at, long address, long length, boolean mayTouch) {
        long wanted = Math.min(length, limit - at);
        if (wanted <= 0) return;
        if (mayTouch) region.copyFrom(offset + at, address, wanted);
        else spill(at, address, wanted);
    }

    private void spill(long at, long address, long length) {
        try {
            if (spilled == null) spilled = new Spill();
            spilled.add(at, address, length);
        } catch (OutOfMemoryError e) {
            fail(new Failure(
                    Failure.Kind.OTHER, -1, "no memory to keep the message in while its arena's thread is away", e));
        }
    }

    @Override
    public String describe() {
        return callName() + where("from");
    }

    private String callName() {
        return call != null ? call : probe ? "probe" : "recv";
    }

    @Override
    public Observer.@Nullable Facts facts() {
        if (part || (probe && !matched)) return null;
        return new Observer.Facts(callName(), context.name(), member(), tag, matched && !probe ? limit : 0, "");
    }
}
