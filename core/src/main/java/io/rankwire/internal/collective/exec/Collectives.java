package io.rankwire.internal.collective.exec;

import io.rankwire.internal.collective.check.CheckedCalls;
import io.rankwire.internal.collective.check.MismatchCheck;
import io.rankwire.internal.collective.check.Signature;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.GroupStep;
import io.rankwire.internal.collective.plan.schedule.Schedule;
import io.rankwire.internal.collective.plan.select.Planner;
import io.rankwire.internal.collective.shm.ControlBlock;
import io.rankwire.internal.collective.shm.GroupRun;
import io.rankwire.internal.collective.shm.ShortStep;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Awaited;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Waiters;
import io.rankwire.internal.protocol.Messenger;
import io.rankwire.internal.protocol.match.Context;
import io.rankwire.internal.reduce.Mean;
import io.rankwire.internal.reduce.Reducers;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The collective calls of one communicator on one rank, numbered in the order made.
 *
 * <p>A call that fails here would leave other members waiting, so the failure is sent to all. A lost member fails the
 * collectives from that call on, and leaves messages between the survivors alone. Anything else fails the communicator.
 */
public final class Collectives implements Context.Listener, CheckedCalls {
    private static final int SPARE_RUNS = 16;
    private static final int SHORT_STEP_BITS = 6;
    private static final int CLASHES_PER_EVICTION = 256;

    final Agenda agenda;
    final Messenger messenger;
    final Context context;
    final int self;

    final Reducers reducers;
    private final PlanCache plans;
    private final MismatchCheck mismatchCheck;
    private final @Nullable ControlBlock controlBlock;
    private final @Nullable GroupRun groups;
    private final @Nullable ShortStep[] shortSteps = new ShortStep[1 << SHORT_STEP_BITS];
    private final ArrayDeque<ScheduleRun> spareRuns = new ArrayDeque<>();

    /** The calls that wait for {@link #inGroups} to finish. */
    private final ArrayDeque<Invocation> awaitingGroups = new ArrayDeque<>();

    /** The one call that may take group steps. Members number their chunks alike only if they take them in call order. */
    private @Nullable Invocation inGroups;

    private boolean admitting;
    private int clashes;
    private @Nullable SwitchPath switches;
    private PlanCache.@Nullable Entry votePlan;
    private @Nullable Invocation oldest;
    private @Nullable Invocation newest;
    private @Nullable Failure failure;
    private int failedFrom;
    private boolean closed;
    private Consumer<Failure> onDeparture = _ -> {};

    /** Opens the context. Without a control block, messages stand in for group steps, and give the same bits. */
    public Collectives(
            Agenda agenda,
            Messenger messenger,
            Context context,
            Planner planner,
            Reducers reducers,
            @Nullable ControlBlock controlBlock) {
        this.agenda = agenda;
        this.messenger = messenger;
        this.context = context;
        this.self = context.memberOf(messenger.rank());
        this.reducers = reducers;
        this.plans = new PlanCache(planner, self);
        this.mismatchCheck = new MismatchCheck(this, agenda, messenger, context);
        this.controlBlock = controlBlock;
        this.groups = controlBlock == null ? null : new GroupRun(controlBlock, messenger, context, reducers);
        if (controlBlock == null) planner.withoutControlBlocks();
        messenger.contexts().open(context, this);
    }

    /** Has {@code listener} hear of each member that dies or closes its job from now on. */
    public void watchDepartures(Consumer<Failure> listener) {
        onDeparture = listener;
    }

    /** Adds the switches to the candidates, before the first call. */
    public void use(SwitchPath path) {
        switches = path;
    }

    /** Numbers a call and plans it. Throws {@link IllegalArgumentException}, with nothing changed, if no plan serves. */
    public void prepare(Invocation invocation) {
        PlanCache cache = switches != null && switches.supports(invocation) ? switches.plans : plans;
        Schedule own = invocation.ownSchedule;
        if (own != null) invocation.ownSchedule = null;
        PlanCache.Entry plan = own != null ? cache.planOf(invocation.call, own) : cache.planFor(invocation.call);
        invocation.begin(plan, mismatchCheck.nextSequence(), mismatchCheck.label());
        invocation.number = mismatchCheck.recordAndNumber(invocation.signature);
    }

    /** Starts a call that was prepared just now. */
    public void start(Invocation invocation) {
        agenda.starting(invocation);
        if (failure != null && invocation.sequence - failedFrom >= 0) {
            invocation.copies = null;
            agenda.finish(invocation, failure);
            return;
        }
        invocation.earlier = newest;
        if (newest == null) oldest = invocation;
        else newest.later = invocation;
        newest = invocation;
        mismatchCheck.watch();
        if (invocation.copies != null) invocation.copies.open();
        // An average may begin with a vote, which has a plan of its own.
        if (invocation.plan.hasGroupSteps || (invocation.mean != null && groups != null)) {
            if (inGroups != null || !awaitingGroups.isEmpty()) {
                awaitingGroups.add(invocation);
                return;
            }
            inGroups = invocation;
        }
        run(invocation);
    }

    /**
     * Makes a blocking call without an {@link Invocation}, if one with its signature has been {@linkplain #remember
     * remembered}. Otherwise it returns false, and the caller must start the call before it lets go of the lock.
     */
    public boolean repeat(
            long signature, Region input, long inputOffset, Region output, long outputOffset, Waiters waiters) {
        ShortStep step = shortSteps[slotOf(signature)];
        if (step == null || step.signature != signature || oldest != null || failure != null || !waiters.isIdle())
            return false;
        if (!step.run(input, inputOffset, output, outputOffset, mismatchCheck.label(), waiters)) return false;
        mismatchCheck.record(signature);
        agenda.succeeded();
        return true;
    }

    /** Takes a program's blocking call that has just ended well, and so has shown that calls with its signature are valid. */
    public void remember(Invocation call) {
        GroupStep step = call.plan.shortStep;
        if (step == null || switches != null || call.mean != null || Signature.hasOwnOperation(call.signature)) return;
        if (Signature.purpose(call.signature) != null) return;
        int slot = slotOf(call.signature);
        ShortStep known = shortSteps[slot];
        // Signatures that share a slot must not make each call allocate.
        if (known == null || (known.signature != call.signature && ++clashes % CLASHES_PER_EVICTION == 0))
            shortSteps[slot] = groups().shorten(
                            step, call.signature, (int) call.call.count * call.call.unitBytes, call.type, call.reducer);
    }

    private static int slotOf(long signature) {
        return (int) ((signature * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SHORT_STEP_BITS));
    }

    /** Fails the communicator on all members, because this one cannot finish a call. */
    public void abandon(Invocation invocation, String reason, @Nullable Throwable cause) {
        String detail = invocation.title() + ": " + reason;
        failEverywhere(invocation.sequence, new Failure(Failure.Kind.OTHER, -1, detail, cause));
    }

    /** Fails the communicator on all members, whatever they wait for. */
    public void revoke(Failure cause) {
        failEverywhere(mismatchCheck.nextSequence(), cause);
    }

    /** Closes the context once its calls have finished. */
    public void close() {
        closed = true;
        if (oldest == null) release();
    }

    @Override
    public void onNotice(int member, long word, long address, int bytes) {
        mismatchCheck.onNotice(member, word, address, bytes);
    }

    @Override
    public void onJobClosing() {
        failHere(oldest == null ? mismatchCheck.nextSequence() : oldest.sequence, Failure.JOB_CLOSED);
    }

    @Override
    public void onDeparture(Failure cause) {
        mismatchCheck.onDeparture(cause);
        onDeparture.accept(cause);
        if (cause.equals(context.firstDeath())) mismatchCheck.onDeath(cause);
    }

    @Override
    public void addAwaited(Awaited awaited) {
        boolean known = oldest == null;
        for (Invocation call = oldest; call != null; call = call.later) {
            for (int member : call.awaited()) {
                context.addMember(awaited, member);
                known = true;
            }
            if (call.frozen || call.failure() != null) awaited.anything();
            if (call.copies != null && call.copies.isCopying()) awaited.anything();
        }
        if (!known) awaited.anything();
        if (groups != null) awaited.mark(groups.progress());
    }

    /** For a call whose plan has group steps. */
    GroupRun groups() {
        return Objects.requireNonNull(groups);
    }

    void run(Invocation invocation) {
        if (invocation.copies != null && invocation.copies.holdsBack()) return;
        Mean mean = invocation.mean;
        invocation.dividesInStep = invocation.plan.combinesInOneStep;
        if (mean == null || invocation.dividesInStep) {
            runPlan(invocation);
            return;
        }
        if (invocation.averaging == null) invocation.averaging = new Averaging(this, invocation);
        invocation.averaging.start(mean);
    }

    /** Runs a call as it is described now, in the switches or by its schedule. */
    void runPlan(Invocation invocation) {
        if (switches != null && invocation.plan.inNetwork) {
            switches.start(this, invocation);
            return;
        }
        ScheduleRun run = spareRuns.isEmpty() ? new ScheduleRun(this) : spareRuns.pop();
        invocation.run = run;
        run.start(invocation);
    }

    /** The plan of an allReduce of one int, in place. */
    PlanCache.Entry votePlan() {
        if (votePlan == null) {
            var key = new CallKey();
            key.collective = Collective.ALL_REDUCE;
            key.count = 1;
            key.unitBytes = Integer.BYTES;
            key.commutative = true;
            key.inPlace = true;
            key.internal = true;
            votePlan = plans.planFor(key);
        }
        return votePlan;
    }

    /** Ends a call whose memory no peer can reach any more, or takes an average to its next phase. */
    void finish(Invocation invocation) {
        ScheduleRun run = invocation.run;
        if (run != null) {
            invocation.run = null;
            if (spareRuns.size() < SPARE_RUNS) spareRuns.push(run);
        }
        if (invocation.averaging != null && invocation.averaging.advance()) return;
        if (invocation.copies != null && invocation.copies.isUnfinished()) return;
        if (invocation.earlier == null) oldest = invocation.later;
        else invocation.earlier.later = invocation.later;
        if (invocation.later == null) newest = invocation.earlier;
        else invocation.later.earlier = invocation.earlier;
        invocation.earlier = null;
        invocation.later = null;
        if (!invocation.memoryAlive()) invocation.fail(Failure.MEMORY_CLOSED);
        agenda.finish(invocation);
        if (closed && oldest == null) release();
        if (!invocation.equals(inGroups)) return;
        inGroups = null;
        if (!awaitingGroups.isEmpty()) admitWaiting();
    }

    /** A loop, since any number of calls may finish as soon as they start. */
    private void admitWaiting() {
        if (admitting) return;
        admitting = true;
        while (inGroups == null && !awaitingGroups.isEmpty()) {
            Invocation next = awaitingGroups.remove();
            inGroups = next;
            if (next.failure() == null) run(next);
            else finish(next);
        }
        admitting = false;
    }

    /** A step of a call could not be carried out. */
    void stepFailed(Invocation invocation, Failure cause) {
        if (isLoss(cause)) failEverywhere(invocation.sequence, cause);
        else abandon(invocation, "on rank " + self + ", " + cause.detail(), cause.cause());
    }

    /** An error of the JVM's may have struck in the library's own code, so that one fails the rank. */
    void operatorThrew(Invocation invocation, Throwable thrown) {
        if (thrown instanceof VirtualMachineError e) throw e;
        agenda.checkRunning(invocation.title());
        abandon(invocation, "the operation threw " + thrown + " on rank " + self, thrown);
    }

    /** A member's data came with another label, signature or size than this member's call has. */
    void disagreed(Invocation invocation, int member, int label, long signature, long sentBytes, long expectedBytes) {
        invocation.frozen = true;
        mismatchCheck.explain(invocation, member, label, signature, sentBytes, expectedBytes);
    }

    @Override
    public void failEverywhere(int fromSequence, Failure cause) {
        if (failHere(fromSequence, cause)) mismatchCheck.broadcast(fromSequence, cause);
    }

    @Override
    public boolean failHere(int fromSequence, Failure cause) {
        boolean total = !isLoss(cause);
        if (context.failure() != null || (!total && failure != null && fromSequence - failedFrom >= 0)) return false;
        failure = cause;
        failedFrom = !total ? fromSequence : oldest == null ? mismatchCheck.nextSequence() : oldest.sequence;
        for (Invocation call = oldest; call != null; call = call.later) {
            if (call.sequence - failedFrom < 0) continue;
            call.fail(cause);
            if (call.run != null) call.run.interrupt();
        }

        if (agenda.isClosing()) return true;
        if (total) messenger.contexts().fail(context, cause);
        else messenger.contexts().failCollectives(context, failedFrom);
        return true;
    }

    @Override
    public @Nullable Failure failureOf(int sequence) {
        return context.failure() != null || sequence - failedFrom >= 0 ? failure : null;
    }

    @Override
    public @Nullable Invocation oldest() {
        return oldest;
    }

    @Override
    public String title(String method, long number) {
        return method + " #" + number + " on " + context.name();
    }

    private void release() {
        if (agenda.isClosing()) return;
        messenger.contexts().close(context);
        if (controlBlock != null && failure == null) controlBlock.retire();
    }

    private static boolean isLoss(Failure cause) {
        return cause.kind() == Failure.Kind.DIED || cause.kind() == Failure.Kind.CLOSED;
    }
}
