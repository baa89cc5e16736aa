package io.rankwire.internal.collective.exec;

import io.rankwire.internal.collective.check.Signature;
import io.rankwire.internal.collective.plan.schedule.GroupStep;
import io.rankwire.internal.collective.plan.schedule.Place;
import io.rankwire.internal.collective.plan.schedule.Step;
import io.rankwire.internal.collective.shm.GroupRun;
import io.rankwire.internal.collective.shm.Operands;
import io.rankwire.internal.memory.Device;
import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.memory.Regions;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.progress.Task;
import io.rankwire.internal.protocol.Messenger;
import io.rankwire.internal.protocol.match.Receive;
import io.rankwire.internal.protocol.match.Send;
import io.rankwire.internal.protocol.match.Transfer;
import io.rankwire.spi.Lane;
import io.rankwire.spi.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Executes one call's schedule, a round at a time, without ever waiting. Reused, with its transfers. */
// start() sets the call. Storing a reference costs the collector's barrier, so one that rarely changes is compared
// first.
@SuppressWarnings({"NullAway.Init", "ReferenceEquality"})
final class ScheduleRun implements Task, Operation.Listener, GroupRun.Owner {
    /** After this many chunks, a long group step gives the transports their turn. */
    private static final int MOVES_IN_A_TURN = 16;

    private final Collectives collectives;
    private final Agenda agenda;
    private final Messenger messenger;
    private final RawRegion scratch = new RawRegion();
    private final List<Send> sends = new ArrayList<>();
    private final List<Incoming> receives = new ArrayList<>();

    private Invocation call;
    private PlanCache.Round[] rounds;
    private int nextRound;
    private int sendCount;
    private int receiveCount;
    private int pending;
    private boolean queued;

    /** The round's steps, and the first that has not been issued. Only a step that waits for a download holds up the others. */
    private Step[] steps = PlanCache.Round.NO_STEPS;

    private int nextStep;

    /** Set for a call whose device memory is copied while it runs. */
    private @Nullable Overlap overlap;

    /** The round's group steps, and the first that has not ended. */
    private GroupStep[] groupSteps = PlanCache.Round.NO_GROUP_STEPS;

    private int nextGroupStep;
    private boolean polled;

    /** Nothing tells of a peer's move in shared memory, so the engine runs this in every pass while a group step waits. */
    private final Task poller = new Task() {
        @Override
        public int advance() {
            int moves = moveGroupSteps();
            if (nextGroupStep < groupSteps.length || queued) return moves;
            // Most calls are a single group step, which leaves nothing to inspect.
            if (nextRound == rounds.length && steps.length == 0 && call.memoryAlive()) finish();
            else ScheduleRun.this.advance();
            return moves + 1;
        }

        @Override
        public long arm() {
            return advance() == 0 && (call.frozen || collectives.groups().arm()) ? Transport.UNTIL_WOKEN : 0;
        }
    };

    /** A receive, and what it needs to reduce. */
    private static final class Incoming {
        final Receive receive = new Receive();
        final ReducingRegion reducing = new ReducingRegion();

        /** Takes the whole message first, where a frame could end inside a unit. */
        final RawRegion staging = new RawRegion();

        boolean reduces;
    }

    ScheduleRun(Collectives collectives) {
        this.collectives = collectives;
        this.agenda = collectives.agenda;
        this.messenger = collectives.messenger;
    }

    void start(Invocation invocation) {
        if (!invocation.equals(call)) call = invocation;
        nextRound = 0;
        if (invocation.copies != null) overlap = invocation.copies.overlap;
        if (rounds != invocation.plan.rounds) rounds = invocation.plan.rounds;
        try {
            scratch.at(invocation.plan.scratchUnits == 0 ? 0 : messenger.pool().take(scratchBytes()));
        } catch (OutOfMemoryError e) {
            scratch.at(0);
            collectives.abandon(call, "on rank " + collectives.self + ", " + e.getMessage(), e);
            return;
        }
        queued = true; // What finishes from here on needs no other turn.
        if (rounds.length > 0 && invocation.failure() == null) enter(rounds[nextRound++]);
        advance();
    }

    /** The call has failed: has its unmatched transfers withdrawn. */
    void interrupt() {
        if (!queued) agenda.runOnce(this);
        queued = true;
    }

    /** More of the input has been downloaded. */
    void resume() {
        if (nextStep < steps.length) interrupt();
    }

    @Override
    public void onDone(Operation transfer) {
        if (--pending == 0 || transfer.failure() != null) interrupt();
    }

    @Override
    public int advance() {
        queued = true; // What finishes in here needs no other turn.
        while (true) {
            if (nextStep < steps.length && call.failure() == null && !call.frozen) issueSteps();
            if (nextGroupStep < groupSteps.length) moveGroupSteps();
            if (call.failure() == null && !call.frozen) inspectRound();
            Failure failure = call.failure();
            if (failure != null) withdrawAll(failure);
            boolean stepsLeft = nextStep < steps.length || nextGroupStep < groupSteps.length;
            if (pending > 0 || stepsLeft || (call.frozen && failure == null)) break;
            endRound();
            if (call.failure() != null || nextRound == rounds.length) {
                finish();
                return 1;
            }
            enter(rounds[nextRound++]);
        }
        queued = false;
        poll(nextGroupStep < groupSteps.length);
        return 1;
    }

    @Override
    public boolean memoryAlive() {
        return call.memoryAlive();
    }

    @Override
    public void stepFailed(Failure cause) {
        collectives.stepFailed(call, cause);
    }

    @Override
    public void disagreed(int rank, int label, long signature, long sentBytes, long expectedBytes) {
        collectives.disagreed(call, rank, label, signature, sentBytes, expectedBytes);
    }

    List<Integer> awaited() {
        var ranks = new TreeSet<Integer>();
        for (Send send : sends.subList(0, sendCount)) {
            if (!send.isDone()) ranks.add(send.member());
        }
        for (Incoming incoming : receives.subList(0, receiveCount)) {
            if (!incoming.receive.isDone()) ranks.add(incoming.receive.member());
        }
        if (nextGroupStep < groupSteps.length) ranks.addAll(collectives.groups().awaited());
        return List.copyOf(ranks);
    }

    private void finish() {
        queued = false;
        poll(false);
        if (overlap != null) overlap = null;
        if (scratch.address() != 0) messenger.pool().give(scratch.address(), scratchBytes());
        collectives.finish(call);
    }

    private void poll(boolean wanted) {
        if (wanted == polled) return;
        polled = wanted;
        if (wanted) agenda.keepPolling(poller);
        else agenda.stopPolling(poller);
    }

    /** Returns the number of moves. */
    private int moveGroupSteps() {
        GroupRun groups = collectives.groups();
        int moves = 0;
        try {
            while (nextGroupStep < groupSteps.length
                    && nextStep == steps.length
                    && moves < MOVES_IN_A_TURN
                    && call.failure() == null
                    && !call.frozen) {
                if (!groups.isRunning()) begin(groups, groupSteps[nextGroupStep]);
                if (!(overlap == null ? groups.move() : moveBehindDownload(groups, overlap))) break;
                moves++;
                if (!groups.isRunning()) nextGroupStep++;
            }
        } catch (Throwable thrown) {
            collectives.operatorThrew(call, thrown);
        }
        return moves;
    }

    private boolean moveBehindDownload(GroupRun groups, Overlap copies) {
        StepProgress progress = copies.step(nextRound - 1, steps.length + nextGroupStep);
        boolean moved = groups.moveWithin(progress.ready());
        if (call.failure() == null) progress.done = groups.isRunning() ? groups.bytesDone() : StepProgress.ALL;
        return moved;
    }

    private void begin(GroupRun groups, GroupStep step) {
        Operands data = groups.data;
        data.input = region(step.input());
        data.inputOffset = offset(step.input());
        data.output = region(step.output());
        data.outputOffset = offset(step.output());
        data.unitBytes = call.call.unitBytes;
        if (data.type != call.type) data.type = call.type;
        if (!Objects.equals(data.reducer, call.reducer)) data.reducer = call.reducer;
        data.mean = call.dividesInStep ? call.mean : null;
        data.signature = call.signature;
        data.label = call.label;
        data.exclusive = overlap != null || Signature.hasOwnOperation(call.signature);
        groups.begin(step, this);
    }

    /** The group steps start last, so that the round's messages travel meanwhile. */
    private void enter(PlanCache.Round round) {
        if (groupSteps != round.groupSteps) groupSteps = round.groupSteps;
        nextGroupStep = 0;
        if (steps != round.steps) steps = round.steps;
        nextStep = 0;
    }

    /** Stops early at a step that waits for a download, or at a fault that {@link #inspectRound} will find. */
    private void issueSteps() {
        try {
            while (nextStep < steps.length) {
                Step step = steps[nextStep];
                StepProgress progress = overlap == null ? null : overlap.step(nextRound - 1, nextStep);
                long bytes = step.count() * call.call.unitBytes;
                if (step.peer() < 0) {
                    if (progress == null) compute(step, 0, bytes);
                    else if (!computeBehindDownload(step, bytes, progress)) return;
                } else if (progress != null && progress.ready() < lead(step)) {
                    return;
                } else if (step.kind() == Step.Kind.SEND) {
                    // A copy from an arena that has closed did nothing, and what it left must not be sent.
                    if (!call.memoryAlive()) return;
                    send(step, bytes, progress);
                } else {
                    receive(step, bytes, progress);
                }
                nextStep++;
                // A reduction that threw has left garbage, which later steps must not send.
                if (receiveCount > 0 && receives.get(receiveCount - 1).reducing.thrown != null) return;
            }
        } catch (Throwable thrown) {
            collectives.operatorThrew(call, thrown);
        }
    }

    /** Carries out a local step, from {@code at} bytes into its data. */
    private void compute(Step step, long at, long bytes) {
        Region target = region(step.target());
        long targetOffset = offset(step.target()) + at;
        Region left = region(step.left());
        long leftOffset = offset(step.left()) + at;
        if (step.kind() == Step.Kind.COPY)
            Regions.copy(left, leftOffset, target, targetOffset, bytes, messenger.pool());
        else
            call.combine(
                    target, targetOffset, left, leftOffset, region(step.right()), offset(step.right()) + at, bytes);
    }

    /** Returns whether it has come to the end. */
    private boolean computeBehindDownload(Step step, long bytes, StepProgress progress) {
        long end = Math.min(bytes, progress.ready());
        end -= end % call.call.unitBytes;
        if (end > progress.done) compute(step, progress.done, end - progress.done);
        progress.done = end;
        return end == bytes;
    }

    /**
     * How much of a transfer's data must have been downloaded before it starts. Once any has, the rest follows without waiting
     * for the program's work on the device, so a matched transfer always ends.
     */
    private long lead(Step step) {
        if (step.kind() == Step.Kind.SEND) return Device.CHUNK_BYTES;
        return takesWhole(step) ? StepProgress.ALL : Device.WINDOW_BYTES;
    }

    private boolean takesWhole(Step receive) {
        return receive.kind() != Step.Kind.RECEIVE && Lane.CUT_BYTES % call.call.unitBytes != 0;
    }

    private void send(Step step, long bytes, @Nullable StepProgress progress) {
        if (sendCount == sends.size()) sends.add(new Send());
        Send send = sends.get(sendCount++);
        send.prepare(collectives.context, step.peer(), call.sequence, region(step.left()), offset(step.left()), bytes);
        send.sign(call.label, call.signature);
        if (progress != null) progress.pace(send, agenda);
        messenger.start(send);
        follow(send);
    }

    private void receive(Step step, long bytes, @Nullable StepProgress progress) {
        if (receiveCount == receives.size()) receives.add(new Incoming());
        Incoming incoming = receives.get(receiveCount);
        Region target = region(step.target());
        long offset = offset(step.target());
        incoming.reduces = step.kind() != Step.Kind.RECEIVE;
        if (incoming.reduces) {
            boolean asLeft = step.kind() == Step.Kind.RECEIVE_AS_LEFT;
            Place operand = asLeft ? step.right() : step.left();
            incoming.reducing.set(call, target, offset, region(operand), offset(operand), asLeft);
            target = takesWhole(step) ? incoming.staging.at(messenger.pool().take(bytes)) : incoming.reducing;
            offset = 0;
        }
        receiveCount++;
        incoming.receive.prepare(collectives.context, step.peer(), call.sequence, target, offset, bytes);
        incoming.receive.sign(call.label, call.signature);
        if (progress != null && !takesWhole(step)) progress.pace(incoming.receive, agenda);
        messenger.start(incoming.receive);
        follow(incoming.receive);
    }

    private void follow(Transfer transfer) {
        if (transfer.isDone()) return;
        pending++;
        transfer.addListener(this);
    }

    /** Reports the first of this round's transfers that went wrong. */
    private void inspectRound() {
        for (int i = 0; i < receiveCount; i++) {
            Receive receive = receives.get(i).receive;
            Throwable thrown = receives.get(i).reducing.thrown;
            Failure failure = receive.isDone() ? receive.failure() : null;
            if (thrown != null) {
                collectives.operatorThrew(call, thrown);
            } else if (failure == null) {
                continue;
            } else if (failure.equals(Failure.FOREIGN_MESSAGE)) {
                collectives.disagreed(
                        call,
                        receive.member(),
                        receive.messageLabel(),
                        receive.messageSignature(),
                        receive.messageBytes(),
                        receive.capacity());
            } else {
                collectives.stepFailed(call, failure);
            }
            return;
        }
        for (int i = 0; i < sendCount; i++) {
            Failure failure = sends.get(i).isDone() ? sends.get(i).failure() : null;
            if (failure != null) collectives.stepFailed(call, failure);
        }
        if (!call.memoryAlive()) collectives.stepFailed(call, Failure.MEMORY_CLOSED);
    }

    private void withdrawAll(Failure cause) {
        if (nextGroupStep < groupSteps.length) collectives.groups().stop();
        nextGroupStep = groupSteps.length;
        nextStep = steps.length;
        for (int i = 0; i < receiveCount; i++) messenger.withdraw(receives.get(i).receive, cause);
        for (int i = 0; i < sendCount; i++) messenger.withdraw(sends.get(i), cause);
    }

    private void endRound() {
        for (int i = 0; i < sendCount; i++) sends.get(i).forgetMemory();
        for (int i = 0; i < receiveCount; i++) {
            Incoming incoming = receives.get(i);
            incoming.receive.forgetMemory();
            if (incoming.staging.address() != 0) reduceStaged(incoming);
            if (incoming.reduces) incoming.reducing.clear();
        }
        sendCount = 0;
        receiveCount = 0;
        if (overlap != null && nextRound > 0 && call.failure() == null) overlap.ended(nextRound - 1);
    }

    private void reduceStaged(Incoming incoming) {
        long bytes = incoming.receive.capacity();
        if (call.failure() == null) incoming.reducing.copyFrom(0, incoming.staging.address(), bytes);
        if (incoming.reducing.thrown != null) collectives.operatorThrew(call, incoming.reducing.thrown);
        messenger.pool().give(incoming.staging.address(), bytes);
        incoming.staging.at(0);
    }

    private long scratchBytes() {
        return call.plan.scratchUnits * call.call.unitBytes;
    }

    private Region region(Place place) {
        return switch (place.buffer()) {
            case INPUT -> call.input;
            case OUTPUT -> call.output;
            case SCRATCH -> scratch;
        };
    }

    private long offset(Place place) {
        long start = switch (place.buffer()) {
            case INPUT -> call.inputOffset;
            case OUTPUT -> call.outputOffset;
            case SCRATCH -> 0;
        };
        return start + place.offset() * call.call.unitBytes;
    }
}
