package io.rankwire.internal.window;

import io.rankwire.internal.protocol.match.Context;
import java.lang.invoke.VarHandle;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Which targets this rank may access now, and the steps that change that. Each returns what its caller must wait for, and
 * throws {@link IllegalStateException} if the present epoch does not allow it. Targets are members of the window.
 */
public final class Epochs {
    private static final int POSTED = Integer.MAX_VALUE - 1;
    private static final int COMPLETED = Integer.MAX_VALUE - 2;

    private final Origin origin;
    private final Context context;
    private final BitSet locked = new BitSet();
    private @Nullable BitSet started;
    private boolean fenced;

    public Epochs(Origin origin, Context context) {
        this.origin = origin;
        this.context = context;
    }

    public BitSet everyone() {
        var members = new BitSet();
        members.set(0, context.size());
        return members;
    }

    public BitSet locked() {
        return (BitSet) locked.clone();
    }

    public void checkOpen(String call, int target) {
        boolean open = fenced || locked.get(target) || (started != null && started.get(target));
        if (!open) throw refusal(call, "no epoch is open for rank " + target + "; call fence, start or lock first");
    }

    /** This rank's part of a fence, which a barrier must follow. */
    public Access fence() {
        checkNoneOpen("fence");
        fenced = true;
        return flush("fence", everyone());
    }

    public Access post(int[] origins) {
        Access access = begin("post");
        for (int other : origins) access.receive(other, COMPLETED, Range.NONE).send(other, POSTED, Range.NONE);
        return access.seal();
    }

    public Access start(BitSet targets) {
        checkNoneOpen("start");
        started = targets;
        fenced = false;
        Access access = begin("start");
        targets.stream().forEach(other -> access.receive(other, POSTED, Range.NONE));
        return access.seal();
    }

    /** Ends the epoch of {@link #start}, and returns its targets, to be flushed and then {@link #completed}. */
    public BitSet complete() {
        BitSet targets = started;
        if (targets == null) throw refusal("complete", "call start first");
        started = null;
        return targets;
    }

    public Access completed(BitSet targets) {
        Access access = begin("complete");
        targets.stream().forEach(other -> access.send(other, COMPLETED, Range.NONE));
        return access.seal();
    }

    /** Locks one of the targets of a call, which goes through them in ascending order. */
    public Access lock(String call, BitSet targets, int target, boolean exclusive) {
        if (started != null) throw refusal(call, "call complete first");
        int held = locked.nextSetBit(target);
        if (held >= 0 && targets.get(held)) throw refusal(call, "this rank has locked rank " + held + " already");
        fenced = false;
        locked.set(target);
        return origin.lock(call + " of rank " + target, target, exclusive);
    }

    public Access unlock(String call, BitSet targets) {
        targets.stream().forEach(other -> {
            if (!locked.get(other)) throw refusal(call, "rank " + other + " is not locked");
        });
        locked.andNot(targets);
        Access access = begin(call);
        targets.stream().forEach(other -> {
            origin.drain(access, other);
            origin.unlock(access, other);
        });
        return access.seal();
    }

    public Access flush(String call, BitSet targets) {
        Access access = begin(call);
        targets.stream().forEach(other -> {
            origin.drain(access, other);
            origin.confirm(access, other);
        });
        return access.seal();
    }

    /** Each step also orders this rank's plain loads and stores. */
    private Access begin(String call) {
        VarHandle.fullFence();
        return origin.newAccess(call);
    }

    private void checkNoneOpen(String call) {
        if (!locked.isEmpty() || started != null) throw refusal(call, "unlock or complete first");
    }

    private IllegalStateException refusal(String call, String remedy) {
        return new IllegalStateException(call + " on " + context.name() + ": " + remedy);
    }
}
