package io.rankwire.internal.messaging;

import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.memory.Region;
import org.jspecify.annotations.Nullable;

/** What a send and a receive have in common. A finished one can be reused. */
@SuppressWarnings("NullAway.Init") // prepare() sets the context, and a rendezvous the moves.
public abstract sealed class Transfer extends Operation permits Send, Receive {
    /** As a peer or a tag. */
    public static final int ANY = -1;

    /** The bits of a label. */
    public static final int LABEL_MASK = (1 << 20) - 1;

    /** The memory of a transfer of no bytes. */
    public static final Region NO_MEMORY = new RawRegion();

    static final long[] NO_KEYS = {};

    Context context;
    boolean collective;
    int peer;
    int tag;
    int label;
    long signature;
    Region region = NO_MEMORY;
    long offset;
    long bytes;

    /** The thread that may free the memory whenever it is outside the library, if its starter does not wait. */
    @Nullable
    Thread owner;

    /** Its id in frames during a rendezvous, or else 0. */
    long id;

    /** The other end's id. */
    long remoteId;

    /** Where the other end's bytes lie, or 0 if they may not be reached. */
    long remoteAddress;

    /** Whether the other end may reach this memory. */
    boolean exposed;

    /** Made for its first rendezvous. */
    Rendezvous.Moves moves;

    /** Its neighbours in the {@link TransferQueue} that holds it. */
    @Nullable
    Transfer next;

    @Nullable
    Transfer previous;

    /** Readies a transfer of a user's message. {@code member} is a rank of the communicator, or {@link #ANY}. */
    @SuppressWarnings("ReferenceEquality")
    public final void prepare(Context context, int member, int tag, Region region, long offset, long bytes) {
        reopen();
        if (this.context != context) this.context = context; // Storing a reference costs a collector's barrier.
        this.peer = member == ANY ? ANY : context.rankOf(member);
        this.tag = tag;
        this.region = region;
        this.offset = offset;
        this.bytes = bytes;
        this.owner = null;
        this.collective = false;
        this.label = 0;
        this.signature = 0;
        prepared(member);
    }

    /** Names the type of a user's elements. A message and its receive must have the same, unless one has 0. */
    public final void type(int code) {
        label = code;
    }

    /** Makes it part of a collective. Such messages match only each other, and must agree in label, signature and size. */
    public final void sign(int label, long signature) {
        this.collective = true;
        this.label = label;
        this.signature = signature;
    }

    /** Whether it has been prepared and is not done. */
    public final boolean isInUse() {
        return !region.equals(NO_MEMORY) && !isDone();
    }

    /** Lets go of the user's memory once it is done. */
    public final void forgetMemory() {
        region = NO_MEMORY;
    }

    /** The other end as a rank of the communicator, or {@link #ANY}. */
    public final int member() {
        return peer == ANY ? ANY : context.memberOf(peer);
    }

    @Override
    public final void addAwaited(Awaited awaited) {
        if (peer == ANY) awaited.anyMember(context);
        else awaited.member(context, member());
    }

    abstract void prepared(int member);

    final void fail(Failure cause) {
        spoil(cause);
    }

    final String where(String preposition) {
        return " on " + context.name() + " " + preposition + " " + (peer == ANY ? "any rank" : "rank " + member())
                + (tag == ANY ? ", any tag" : ", tag " + tag);
    }
}
