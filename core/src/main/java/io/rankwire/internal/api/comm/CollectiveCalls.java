package io.rankwire.internal.api.comm;

import io.rankwire.Blocks;
import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Op;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.WaitInterruptedException;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.api.request.CollectiveRequest;
import io.rankwire.internal.api.request.TransferRequest;
import io.rankwire.internal.api.span.BuiltinOp;
import io.rankwire.internal.api.span.BuiltinType;
import io.rankwire.internal.api.span.DeviceSpans;
import io.rankwire.internal.api.span.RegionSpan;
import io.rankwire.internal.api.span.Spans;
import io.rankwire.internal.collective.check.Purpose;
import io.rankwire.internal.collective.check.Signature;
import io.rankwire.internal.collective.exec.Collectives;
import io.rankwire.internal.collective.exec.Invocation;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Place;
import io.rankwire.internal.collective.plan.schedule.Schedule;
import io.rankwire.internal.collective.plan.schedule.Step;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.memory.Regions;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Waiters;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts a communicator's collective calls, and waits for the blocking ones, which allocate nothing. */
final class CollectiveCalls {
    /** How a call is made. */
    enum Mode {
        BLOCKING,
        ASYNC,
        /** Blocking, by the library itself. */
        INTERNAL
    }

    /** No longer call is a short step, and the count of a shorter one fits its signature. */
    private static final int SHORT_COUNT = 1024;

    private static final int REPEATS_PER_POLL = 256;

    private final Member member;
    private final Waiters waiters;
    private final Engine engine;
    private final Collectives collectives;
    private final CallChecker checker;
    private final Request finished;

    /** Under the lock: what blocking calls reuse. A second thread at the same time makes its own. */
    private final Reusable own;

    private int repeats;

    /** An invocation, and a place for a scalar. */
    private final class Reusable {
        final Invocation invocation = new Invocation(collectives);
        final @Nullable RegionSpan[] scalars = new RegionSpan[ElementType.values().length];
        boolean taken;

        RegionSpan scalar(DataType type) {
            int code = BuiltinType.elementOf(type).code();
            RegionSpan span = scalars[code];
            if (span == null) scalars[code] = span = Spans.allocate(type, 1);
            return span;
        }
    }

    CollectiveCalls(Member member, Collectives collectives) {
        this.member = member;
        this.engine = member.engine;
        this.waiters = engine.waiters();
        this.collectives = collectives;
        this.checker = new CallChecker(member);
        this.finished =
                new TransferRequest(member, TransferRequest.Kind.SEND, RegionSpan.EMPTY, Communicator.NO_RANK, 0);
        this.own = new Reusable();
    }

    /** A call without per-rank counts. The result of a blocking one is a request that is done. */
    Request call(
            Mode mode, Collective collective, @Nullable Span input, @Nullable Span output, int root, @Nullable Op op) {
        return call(mode, collective, input, output, root, op, false, null, null);
    }

    /** A call with one {@code Blocks}, or for allToAll two. */
    Request callUneven(
            Mode mode,
            Collective collective,
            @Nullable Span input,
            @Nullable Span output,
            int root,
            @Nullable Op op,
            @Nullable Blocks blocks,
            @Nullable Blocks outputBlocks) {
        return call(mode, collective, input, output, root, op, true, blocks, outputBlocks);
    }

    /** Begins a call of the program's that the library carries out in steps. */
    Steps steps(Purpose purpose, int root) {
        return new Steps(member, this, purpose, root);
    }

    /** A step that is a collective, which is uneven if it has blocks. */
    void step(
            Steps steps,
            boolean internal,
            Collective collective,
            @Nullable Span inputSpan,
            @Nullable Span outputSpan,
            int root,
            @Nullable Op op,
            @Nullable Blocks blocks,
            @Nullable Blocks outputBlocks) {
        RegionSpan input = checker.input(steps.purpose.method(), collective, inputSpan, root);
        RegionSpan output = checker.output(steps.purpose.method(), collective, outputSpan, root);
        takeStep(
                steps,
                internal,
                call -> checker.describe(
                        call, collective, input, output, root, op, blocks != null, blocks, outputBlocks));
    }

    /** A step that is one message or none, as for {@link Steps#pass}. */
    void pass(Steps steps, Span span, int peer, boolean sends) {
        var data = (RegionSpan) span;
        var place = new Place(Place.Buffer.OUTPUT, 0);
        var message = new Step(sends ? Step.Kind.SEND : Step.Kind.RECEIVE, peer, data.count, place, place, Place.NONE);
        takeStep(steps, false, call -> {
            checker.describeVectors(call, Collective.BCAST, data, data, 0, null);
            // Each pair has a size of its own.
            call.signature = Signature.of(Collective.BCAST, ElementType.BYTE, Signature.NO_OPERATION, true, 0, 0);
            call.ownSchedule = new Schedule(peer < 0 ? List.of() : List.of(List.of(message)), 0);
        });
    }

    private void takeStep(Steps steps, boolean internal, Consumer<Invocation> description) {
        member.enter(steps.purpose.method());
        try {
            Reusable reusable = own.taken ? new Reusable() : own;
            Invocation call = reusable.invocation;
            description.accept(call);
            call.signature = Signature.ofStep(call.signature, steps.purpose, steps.hasBegun(), steps.root);
            run(reusable, internal);
            steps.took(call, !internal);
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
    }

    /** A blocking bcast, allReduce or scan of one value, given and returned as the bits of a {@code long}. */
    long scalar(Collective collective, DataType type, long bits, int root, @Nullable Op op) {
        member.arguments.root(collective.method(), root);
        member.enter(collective.method());
        Reusable reusable = own.taken ? new Reusable() : own;
        try {
            RegionSpan value = reusable.scalar(type);
            long address = value.region.address();
            switch (type.bytes()) {
                case Long.BYTES -> Raw.putLong(address, bits);
                case Integer.BYTES -> Raw.putInt(address, (int) bits);
                default -> Raw.putByte(address, (byte) bits);
            }
            if (!repeat(collective, value, value, root, op)) {
                checker.describeVectors(reusable.invocation, collective, value, value, root, op);
                run(reusable, false);
            }
            return switch (type.bytes()) {
                case Long.BYTES -> Raw.getLong(address);
                case Integer.BYTES -> Raw.getInt(address);
                default -> Raw.getByte(address);
            };
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
    }

    private Request call(
            Mode mode,
            Collective collective,
            @Nullable Span inputSpan,
            @Nullable Span outputSpan,
            int root,
            @Nullable Op op,
            boolean uneven,
            @Nullable Blocks blocks,
            @Nullable Blocks outputBlocks) {
        String name = collective.method(mode == Mode.ASYNC);
        member.arguments.root(name, root);
        RegionSpan input = checker.input(name, collective, inputSpan, root);
        RegionSpan output = checker.output(name, collective, outputSpan, root);
        member.enter(name);
        try {
            if (mode == Mode.BLOCKING && !uneven && repeat(collective, input, output, root, op)) return finished;
            Reusable reusable = mode == Mode.ASYNC ? null : own.taken ? new Reusable() : own;
            Invocation call = reusable == null ? new Invocation(collectives) : reusable.invocation;
            call.async = mode == Mode.ASYNC;
            checker.describe(call, collective, input, output, root, op, uneven, blocks, outputBlocks);
            if (reusable == null) return startAsync(call, input, output);
            run(reusable, mode == Mode.INTERNAL, input, output);
            return finished;
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
    }

    /** Makes a short call the quick way, if its like has been made before and its spans are beyond doubt. */
    private boolean repeat(Collective collective, RegionSpan input, RegionSpan output, int root, @Nullable Op op) {
        RegionSpan read = collective == Collective.BCAST ? output : input;
        long count = checker.plainCount(collective, input, output, root);
        if (count < 0 || count > SHORT_COUNT || !Regions.isPlain(read.region) || !Regions.isPlain(output.region))
            return false;
        int code = op instanceof BuiltinOp builtin ? Signature.codeOf(builtin.operator()) : Signature.NO_OPERATION;
        // Short calls need no poll, but timers and the other ranks' messages do.
        if ((++repeats & (REPEATS_PER_POLL - 1)) == 0) engine.poll();
        ElementType type = collective == Collective.SCATTER ? output.element : read.element;
        long signature = Signature.of(collective, type, code, false, root, count);
        return !member.agenda.isClosing()
                && collectives.repeat(signature, read.region, read.offset, output.region, output.offset, waiters);
    }

    private Request startAsync(Invocation call, RegionSpan input, RegionSpan output) {
        var request = new CollectiveRequest(member, collectives, call, input, output);
        request.restart();
        return request;
    }

    private void run(Reusable reusable, boolean internal) {
        run(reusable, internal, RegionSpan.EMPTY, RegionSpan.EMPTY);
    }

    /** The spans matter only if they are on a device. */
    private void run(Reusable reusable, boolean internal, RegionSpan input, RegionSpan output) {
        Invocation call = reusable.invocation;
        call.call.internal = internal;
        collectives.prepare(call);
        if (input.region.device != null || output.region.device != null)
            DeviceSpans.substitute(collectives, call, input, output);
        reusable.taken = true;
        collectives.start(call);
        engine.await(call, Long.MAX_VALUE, true);
        boolean interrupted = !call.isDone();
        if (interrupted) {
            collectives.abandon(
                    call, "rank " + member.rank + " was interrupted in it, which fails the communicator", null);
            engine.await(call, Long.MAX_VALUE, false);
        }
        reusable.taken = false;
        call.forgetMemory();
        Failure failure = call.failure();
        if (interrupted)
            throw new WaitInterruptedException(
                    call.title() + ": interrupted, which fails the communicator on all ranks");
        if (failure != null) throw member.exceptionFor(call.title(), failure);
        if (!internal) collectives.remember(call);
    }
}
