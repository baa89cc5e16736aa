package io.rankwire.internal.api.comm;

import io.rankwire.Blocks;
import io.rankwire.Op;
import io.rankwire.Span;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.collective.check.Purpose;
import io.rankwire.internal.collective.exec.Invocation;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.progress.Observer;
import org.jspecify.annotations.Nullable;

/**
 * The blocking collectives that make up one call of the program's, which share its name and its number. All members take
 * the same steps.
 */
final class Steps {
    final Purpose purpose;

    /** The call's root, or 0. Every step's signature has it. */
    final int root;

    private final Member member;
    private final CollectiveCalls calls;

    /** From 1, once there has been a step. */
    private long number;

    private String algorithm = "none";

    Steps(Member member, CollectiveCalls calls, Purpose purpose, int root) {
        this.member = member;
        this.calls = calls;
        this.purpose = purpose;
        this.root = root;
    }

    /** Exchanges the library's own facts, to which a forced algorithm does not apply. */
    void exchange(Collective collective, @Nullable Span input, @Nullable Span output, @Nullable Op op) {
        calls.step(this, true, collective, input, output, root, op, null, null);
    }

    /** Gives all members some of the library's facts from any one. */
    void tell(Span facts, int from) {
        calls.step(this, true, Collective.BCAST, null, facts, from, null, null, null);
    }

    /** Moves the program's data. A member that has no blocks in a gather or a scatter passes any. */
    void move(
            Collective collective,
            @Nullable Span input,
            @Nullable Span output,
            @Nullable Blocks blocks,
            @Nullable Blocks outputBlocks) {
        calls.step(this, false, collective, input, output, root, null, blocks, outputBlocks);
    }

    /** A step in which pairs of members pass one message each. With a negative {@code peer}, this one sits it out. */
    void pass(Span data, int peer, boolean sends) {
        calls.pass(this, data, peer, sends);
    }

    boolean hasBegun() {
        return number > 0;
    }

    /** Under the lock. */
    void took(Invocation step, boolean movedData) {
        number = step.number();
        if (movedData) algorithm = step.algorithm();
    }

    /** Such as {@code allGather #3 on world}. */
    String title() {
        return purpose.method() + " #" + number + " on " + member.context.name();
    }

    Observer.Facts facts(long bytes) {
        return new Observer.Facts(purpose.method(), member.context.name(), root, (int) number, bytes, algorithm);
    }
}
