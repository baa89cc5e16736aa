package io.rankwire.internal.protocol.match;

import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Awaited;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.progress.Waiters;
import io.rankwire.internal.protocol.wire.Wire;
import org.jspecify.annotations.Nullable;

/** What a send and a receive have in common. A finished one can be reused. */
@SuppressWarnings("NullAway.Init") // prepare() sets the context.
public abstract sealed class Transfer extends Operation permits Send, Receive {
    /** As a peer or a tag. */
    public static final int ANY = Wire.ANY;

    /** The bits of a label. */
    public static final int LABEL_MASK = Wire.LABEL_MASK;

    /** The memory of a transfer of no bytes. */
    public static final Region NO_MEMORY = new RawRegion();

    public Context context;
    public boolean collective;
    public int peer;
    public int tag;
    public int label;
    public long signature;
    public Region region = NO_MEMORY;
    public long offset;
    public long bytes;

    /** The thread that may free the memory whenever it is outside the library, if its starter does not wait. */
    public @Nullable Thread owner;

    /** Counts the pair's envelopes from 1, alike on both ends. 0 until it has one, and for a message that was offered. */
    public long envelope;

    /** Set while it moves device memory. */
    public @Nullable Staged staged;

    /** The rendezvous protocol's own state for it, made on first use and kept for its reuse. */
    public @Nullable Object rendezvous;

    /** The program's call, or null for the obvious one. Like {@link #part}, it outlasts {@link #prepare}. */
    @Nullable
    String call;

    /** Whether its call takes other transfers too, and is observed as a whole. */
    boolean part;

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
        this.envelope = 0;
        prepared(member);
    }

    /** Says which of the program's calls it carries out. */
    @SuppressWarnings("ReferenceEquality")
    public final void name(String name) {
        if (call != name) call = name;
    }

    /** Says that it is one of the transfers of a call. */
    public final void partOf(String name) {
        name(name);
        part = true;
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
        if (peer == ANY) context.addAnyMember(awaited);
        else context.addMember(awaited, member());
        if (staged != null && staged.moving) awaited.anything();
    }

    /** Says that the caller will not wait for it, and so could free confined memory under it. */
    public final void leaveBehind() {
        if (region.confined()) owner = Thread.currentThread();
    }

    /** Whether its memory is safe from its owner right now. */
    public final boolean mayBeTouched(Waiters waiters) {
        Thread thread = owner;
        return thread == null || thread.equals(Thread.currentThread()) || waiters.includes(thread);
    }

    @Override
    protected final boolean awaitsOneRank() {
        return true;
    }

    @Override
    protected final boolean isStep() {
        return collective;
    }

    abstract void prepared(int member);

    /** Notes a failure without ending it. The first one stands. */
    public final void fail(Failure cause) {
        noteFailure(cause);
    }

    /** Ends it, once the transport has done all that it will. */
    public final void finish(Agenda agenda) {
        if (!region.alive()) fail(Failure.MEMORY_CLOSED);
        if (staged == null) agenda.finish(this);
        else staged.finish();
    }

    final String where(String preposition) {
        return " on " + context.name() + " " + preposition + " " + (peer == ANY ? "any rank" : "rank " + member())
                + (tag == ANY ? ", any tag" : ", tag " + tag);
    }
}
