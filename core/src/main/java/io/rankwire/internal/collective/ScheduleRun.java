package io.rankwire.internal.collective;

import io.rankwire.internal.collective.plan.schedule.Place;
import io.rankwire.internal.collective.plan.schedule.Step;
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
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Executes one call's schedule, a round at a time, without ever waiting. Reused, with its transfers. */
@SuppressWarnings("NullAway.Init") // start() sets the call.
final class ScheduleRun implements Task, Operation.Listener {
    private final Collectives collectives;
    private final Agenda agenda;
    private final Messenger messenger;
    private final RawRegion scratch = new RawRegion();
    private final List<Send> sends = new ArrayList<>();
    private final List<Incoming> receives = new ArrayList<>();

    private Invocation call;
    private Step[][] rounds;
    private int nextRound;
    private int sendCount;
    private int receiveCount;
    private int pending;
    private boolean queued;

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
        call = invocation;
        nextRound = 0;
        rounds = invocation.plan.rounds();
        try {
            scratch.at(messenger.pool().take(scratchBytes()));
        } catch (OutOfMemoryError e) {
            scratch.at(0);
            collectives.abandon(call, "on rank " + collectives.self + ", " + e.getMessage(), e);
            return;
        }
        advance();
    }

    /** The call has failed: has its unmatched transfers withdrawn. */
    void interrupt() {
        if (!queued) agenda.runOnce(this);
        queued = true;
    }

    @Override
    public void onDone(Operation transfer) {
        if (--pending == 0 || transfer.failure() != null) interrupt();
    }

    @Override
    public int advance() {
        queued = true; // What finishes in here needs no other turn.
        while (true) {
            if (call.failure() == null && !call.frozen) inspectRound();
            Failure failure = call.failure();
            if (failure != null) withdrawAll(failure);
            if (pending > 0 || (call.frozen && failure == null)) break;
            endRound();
            if (call.failure() != null || nextRound == rounds.length) {
                queued = false;
                if (scratch.address() != 0) messenger.pool().give(scratch.address(), scratchBytes());
                collectives.finish(call);
                return 1;
            }
            issue(rounds[nextRound++]);
        }
        queued = false;
        return 1;
    }

    List<Integer> awaited() {
        return Stream.<Transfer>concat(
                        sends.stream().limit(sendCount),
                        receives.stream().limit(receiveCount).map(incoming -> incoming.receive))
                .filter(transfer -> !transfer.isDone())
                .map(Transfer::member)
                .distinct()
                .sorted()
                .toList();
    }

    private void issue(Step[] round) {
        try {
            for (Step step : round) {
                long bytes = step.count() * call.call.unitBytes;
                Place target = step.target();
                Place left = step.left();
                switch (step.kind()) {
                    case SEND -> {
                        // A copy from an arena that has closed did nothing, and what it left must not be sent.
                        if (!call.memoryAlive()) return;
                        send(step, bytes);
                    }
                    case COPY ->
                        Regions.copy(
                                region(left), offset(left), region(target), offset(target), bytes, messenger.pool());
                    case REDUCE ->
                        call.combine(
                                region(target),
                                offset(target),
                                region(left),
                                offset(left),
                                region(step.right()),
                                offset(step.right()),
                                bytes);
                    case RECEIVE, RECEIVE_AS_LEFT, RECEIVE_AS_RIGHT -> receive(step, bytes);
                }
                // A reduction that threw has left garbage, which later steps must not send.
                if (receiveCount > 0 && receives.get(receiveCount - 1).reducing.thrown != null) return;
            }
        } catch (Throwable thrown) {
            collectives.operatorThrew(call, thrown);
        }
    }

    private void send(Step step, long bytes) {
        if (sendCount == sends.size()) sends.add(new Send());
        Send send = sends.get(sendCount++);
        send.prepare(collectives.context, step.peer(), call.sequence, region(step.left()), offset(step.left()), bytes);
        send.sign(call.label, call.signature);
        messenger.start(send);
        follow(send);
    }

    private void receive(Step step, long bytes) {
        if (receiveCount == receives.size()) receives.add(new Incoming());
        Incoming incoming = receives.get(receiveCount);
        Region target = region(step.target());
        long offset = offset(step.target());
        incoming.reduces = step.kind() != Step.Kind.RECEIVE;
        if (incoming.reduces) {
            boolean asLeft = step.kind() == Step.Kind.RECEIVE_AS_LEFT;
            Place operand = asLeft ? step.right() : step.left();
            incoming.reducing.set(call, target, offset, region(operand), offset(operand), asLeft);
            boolean whole = Lane.CUT_BYTES % call.call.unitBytes != 0;
            target = whole ? incoming.staging.at(messenger.pool().take(bytes)) : incoming.reducing;
            offset = 0;
        }
        receiveCount++;
        incoming.receive.prepare(collectives.context, step.peer(), call.sequence, target, offset, bytes);
        incoming.receive.sign(call.label, call.signature);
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
    }

    private void reduceStaged(Incoming incoming) {
        long bytes = incoming.receive.capacity();
        if (call.failure() == null) incoming.reducing.copyFrom(0, incoming.staging.address(), bytes);
        if (incoming.reducing.thrown != null) collectives.operatorThrew(call, incoming.reducing.thrown);
        messenger.pool().give(incoming.staging.address(), bytes);
        incoming.staging.at(0);
    }

    private long scratchBytes() {
        return call.plan.scratchUnits() * call.call.unitBytes;
    }

    private Region region(Place place) {
        return switch (place.area()) {
            case INPUT -> call.input;
            case OUTPUT -> call.output;
            case SCRATCH -> scratch;
        };
    }

    private long offset(Place place) {
        long start = switch (place.area()) {
            case INPUT -> call.inputOffset;
            case OUTPUT -> call.outputOffset;
            case SCRATCH -> 0;
        };
        return start + place.offset() * call.call.unitBytes;
    }
}
