package io.rankwire.internal.collective.exec;

import io.rankwire.internal.collective.check.CheckedCall;
import io.rankwire.internal.collective.check.Signature;
import io.rankwire.internal.collective.plan.schedule.Schedule;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.progress.Awaited;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Observer;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.protocol.match.Transfer;
import io.rankwire.internal.reduce.Mean;
import io.rankwire.internal.reduce.Reducer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One member's part in one collective call. The API fills in the public fields; a finished one can be reused. */
@SuppressWarnings("NullAway.Init") // Collectives.start() sets the plan.
public final class Invocation extends Operation implements CheckedCall {
    public final CallKey call = new CallKey();
    public long signature;

    /** Whether the program called the asynchronous form. Members may differ in that, so it is not in the signature. */
    public boolean async;

    public ElementType type = ElementType.BYTE;
    public Region input = Transfer.NO_MEMORY;
    public long inputOffset;
    public Region output = Transfer.NO_MEMORY;
    public long outputOffset;
    public @Nullable Reducer reducer;

    /** Set for an average over more than one member, whose {@link #reducer} is a plain sum. */
    public @Nullable Mean mean;

    /** For an average: how many members' elements are in this one's result. 0 if it gets none. */
    public int divisor;

    /** Set to run this in place of a plan, once. */
    public @Nullable Schedule ownSchedule;

    /** Set for a call with device memory, until it ends. */
    public @Nullable HostCopies copies;

    private final Collectives owner;
    PlanCache.Entry plan;
    int sequence;

    /** As people count calls: from 1, and with all steps of one as one. */
    long number;

    /** A digest of all calls before it. */
    int label;

    /** Its schedule's execution, while there is one. */
    @Nullable
    ScheduleRun run;

    /** For an average: whether its one group step divides the sums, so that it needs no {@link #averaging}. */
    boolean dividesInStep;

    /** Made for the first average that does. */
    @Nullable
    Averaging averaging;

    /** Its place in the switches, while it has one. */
    Switches.@Nullable Ticket ticket;

    /** Set when a member turns out to have a different past: it goes no further until the cause is known. */
    boolean frozen;

    /** Its neighbours among the unfinished calls of its communicator. */
    @Nullable
    Invocation earlier;

    @Nullable
    Invocation later;

    public Invocation(Collectives owner) {
        this.owner = owner;
    }

    /** Lets go of the user's memory once it is done. */
    public void forgetMemory() {
        input = Transfer.NO_MEMORY;
        output = Transfer.NO_MEMORY;
    }

    /** Such as {@code allReduce #12 on world}. */
    @Override
    public String title() {
        return owner.title(method(), number);
    }

    private String method() {
        return async ? call.collective.method(true) : Signature.method(signature);
    }

    public long number() {
        return number;
    }

    public String algorithm() {
        return plan.algorithm;
    }

    @Override
    public boolean isCollective() {
        return true;
    }

    @Override
    public String describe() {
        List<Integer> awaited = awaited();
        String ranks = awaited.toString().replaceAll("[\\[\\]]", "");
        return title() + " (" + plan.algorithm + ")"
                + (awaited.isEmpty() ? "" : ", waiting for rank" + (awaited.size() > 1 ? "s " : " ") + ranks);
    }

    @Override
    public void addAwaited(Awaited awaited) {
        owner.addAwaited(awaited);
    }

    @Override
    public Observer.Facts facts() {
        return new Observer.Facts(
                method(),
                owner.context.name(),
                call.root,
                (int) number,
                Signature.purpose(signature) == null ? call.count * call.unitBytes : 0,
                plan.algorithm);
    }

    @Override
    public int sequence() {
        return sequence;
    }

    @Override
    public int label() {
        return label;
    }

    @Override
    public long signature() {
        return signature;
    }

    @Override
    public ElementType type() {
        return type;
    }

    @Override
    public List<Integer> awaited() {
        if (run != null) return run.awaited();
        return ticket == null ? List.of() : ticket.awaited();
    }

    void begin(PlanCache.Entry plan, int sequence, int label) {
        reopen();
        if (!plan.equals(this.plan)) this.plan = plan;
        this.sequence = sequence;
        this.label = label;
        frozen = false;
    }

    void fail(Failure cause) {
        noteFailure(cause);
    }

    boolean memoryAlive() {
        return input.alive() && output.alive();
    }

    void combine(Region out, long outOffset, Region left, long leftOffset, Region right, long rightOffset, long bytes) {
        Reducer current = reducer;
        if (current == null) throw new IllegalStateException(call.collective + " has no operation to reduce with");
        current.combine(out, outOffset, left, leftOffset, right, rightOffset, bytes);
    }
}
