package io.rankwire.internal.api.comm;

import static java.util.Objects.requireNonNull;

import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Group;
import io.rankwire.Op;
import io.rankwire.Request;
import io.rankwire.Span;
import io.rankwire.Window;
import io.rankwire.internal.api.profile.WholeCall;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.api.request.WindowRequest;
import io.rankwire.internal.api.span.Arguments;
import io.rankwire.internal.api.span.BuiltinOp;
import io.rankwire.internal.api.span.BuiltinType;
import io.rankwire.internal.api.span.DeviceSpans;
import io.rankwire.internal.api.span.RegionSpan;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.progress.Observer;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.reduce.Operator;
import io.rankwire.internal.window.Access;
import io.rankwire.internal.window.Command;
import io.rankwire.internal.window.Epochs;
import io.rankwire.internal.window.Range;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One rank's end of a window: checks each access, so that a wrong one never leaves its caller. */
public final class RankWindow implements Window {
    private static final long MAX_BYTES = 1L << 46;

    private final WindowChannel channel;
    private final Member member;
    private final Epochs epochs;
    private final WindowLayout layout;
    private final RegionSpan local;
    private final Arguments arguments;

    private RankWindow(RankCommunicator channel, WindowLayout layout) {
        this.channel = new WindowChannel(channel, layout);
        this.member = channel.member;
        this.epochs = this.channel.epochs;
        this.layout = layout;
        this.local = requireNonNull(layout.memories()[member.rank]);
        this.arguments = member.arguments;
    }

    public static Window allocate(Communicator communicator, DataType type, long count) {
        var parent = (RankCommunicator) Arguments.required(communicator, "communicator");
        if (count < 0 || count > MAX_BYTES / BuiltinType.elementOf(type).bytes()) {
            throw parent.member.arguments.wrong("window", "cannot allocate " + count + " " + type);
        }
        return open("allocate", parent, channel -> WindowLayout.allocate(channel, type, count));
    }

    public static Window of(Communicator communicator, Span span) {
        var parent = (RankCommunicator) Arguments.required(communicator, "communicator");
        RegionSpan memory = parent.member.arguments.writable("window", span);
        if (memory.region.confined()) {
            throw parent.member.arguments.wrong(
                    "window", "other threads cannot serve a confined arena; use Window.allocate");
        }
        if (memory.region.device != null) {
            throw parent.member.arguments.wrong(
                    "window", "a window lies in host memory; only the spans that access it may be on a GPU");
        }
        return open("of", parent, channel -> WindowLayout.over(channel, memory));
    }

    private static Window open(String call, RankCommunicator parent, Function<RankCommunicator, WindowLayout> planner) {
        var facts = new Observer.Facts("Window." + call, parent.member.context.name(), 0, 0, 0, "none");
        return WholeCall.observe(parent.member, true, () -> facts, () -> open(parent, planner));
    }

    private static Window open(RankCommunicator parent, Function<RankCommunicator, WindowLayout> planner) {
        RankCommunicator channel = parent.companion("window");
        try {
            return new RankWindow(channel, planner.apply(channel));
        } catch (RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    @Override
    public Span local() {
        return local;
    }

    @Override
    public long count(int rank) {
        arguments.rank("count", "rank", rank);
        return layout.bytes()[rank] / local.element.bytes();
    }

    @Override
    public Optional<Span> shared(int rank) {
        arguments.rank("shared", "rank", rank);
        return Optional.ofNullable(layout.memories()[rank]);
    }

    @Override
    public void put(Span data, int target, long offset) {
        moveAndWait("put", source("put", data), target, offset, true);
    }

    @Override
    public Request putAsync(Span data, int target, long offset) {
        return moveAsync("putAsync", source("putAsync", data), target, offset, true);
    }

    @Override
    public void get(Span data, int target, long offset) {
        RegionSpan room = arguments.writable("get", data);
        if (room.region.device == null || target == Communicator.NO_RANK)
            moveAndWait("get", room, target, offset, false);
        else DeviceSpans.fill(room, copy -> moveAndWait("get", copy, target, offset, false));
    }

    @Override
    public Request getAsync(Span data, int target, long offset) {
        RegionSpan room = arguments.writable("getAsync", data);
        if (room.region.device == null) return moveAsync("getAsync", room, target, offset, false);
        get(room, target, offset);
        return new WindowRequest(member, Operation.FINISHED);
    }

    @Override
    public void accumulate(Span data, Op op, int target, long offset) {
        RegionSpan operand = arguments.readable("accumulate", data);
        update(
                "accumulate",
                Command.Kind.ACCUMULATE,
                operand,
                null,
                target,
                offset,
                operatorOf("accumulate", op, operand));
    }

    @Override
    public void getAndAccumulate(Span data, Span previous, Op op, int target, long offset) {
        String call = "getAndAccumulate";
        RegionSpan operand = arguments.readable(call, data);
        update(
                call,
                Command.Kind.ACCUMULATE,
                operand,
                result(call, previous, operand),
                target,
                offset,
                operatorOf(call, op, operand));
    }

    @Override
    public long getAndAccumulate(long value, Op op, int target, long offset) {
        Span previous = scalar("getAndAccumulate", 0);
        getAndAccumulate(scalar("getAndAccumulate", value), previous, op, target, offset);
        return valueOf(previous);
    }

    @Override
    public void getAndSet(Span data, Span previous, int target, long offset) {
        RegionSpan operand = arguments.readable("getAndSet", data);
        update(
                "getAndSet",
                Command.Kind.SET,
                operand,
                result("getAndSet", previous, operand),
                target,
                offset,
                Operator.SUM);
    }

    @Override
    public void compareAndSwap(Span expected, Span replacement, Span previous, int target, long offset) {
        String call = "compareAndSwap";
        RegionSpan before = arguments.writable(call, previous);
        if (arguments.readable(call, expected).count != 1
                || arguments.readable(call, replacement).count != 1
                || before.count != 1) {
            throw arguments.wrong(call, "each span must have one element");
        }
        // A copy, so that the result may take the place of an operand.
        RegionSpan both = before.element == ElementType.BOOLEAN
                ? (RegionSpan) Span.of(new boolean[2])
                : (RegionSpan) Span.of(new byte[2 * before.element.bytes()]).as(before.type());
        if (!expected.type().equals(before.type())) throw arguments.wrong(call, "the spans must have one type");
        Span.concat(source(call, expected), source(call, replacement)).copyTo(both);
        update(call, Command.Kind.COMPARE_AND_SET, both, before, target, offset, Operator.SUM);
    }

    @Override
    public long compareAndSwap(long expected, long replacement, int target, long offset) {
        String call = "compareAndSwap";
        Span previous = scalar(call, 0);
        compareAndSwap(scalar(call, expected), scalar(call, replacement), previous, target, offset);
        return valueOf(previous);
    }

    @Override
    public void fence() {
        channel.fence();
    }

    @Override
    public Request post(Group origins) {
        int[] members = RankGroup.checked(origins, member.job).membersIn(member, "post");
        return new WindowRequest(member, channel.locked("post", () -> epochs.post(members)));
    }

    @Override
    public void start(Group targets) {
        var members = new BitSet();
        for (int other : RankGroup.checked(targets, member.job).membersIn(member, "start")) members.set(other);
        channel.run("start", () -> epochs.start(members));
    }

    @Override
    public void complete() {
        channel.observe("complete", Communicator.NO_RANK, 0, () -> {
            BitSet targets = channel.locked("complete", epochs::complete);
            channel.run("complete", () -> epochs.flush("complete", targets));
            channel.run("complete", () -> epochs.completed(targets));
        });
    }

    @Override
    public void lock(int rank) {
        channel.lock("lock", only("lock", rank), true);
    }

    @Override
    public void lockShared(int rank) {
        channel.lock("lockShared", only("lockShared", rank), false);
    }

    @Override
    public void lockAll() {
        channel.lock("lockAll", epochs.everyone(), false);
    }

    @Override
    public void unlock(int rank) {
        BitSet targets = only("unlock", rank);
        channel.run("unlock", () -> epochs.unlock("unlock", targets));
    }

    @Override
    public void unlockAll() {
        channel.run("unlockAll", () -> epochs.unlock("unlockAll", epochs.everyone()));
    }

    @Override
    public void flush(int rank) {
        BitSet targets = only("flush", rank);
        channel.run("flush", () -> {
            if (rank != Communicator.NO_RANK) epochs.checkOpen("flush", rank);
            return epochs.flush("flush", targets);
        });
    }

    @Override
    public void flushAll() {
        channel.run("flushAll", () -> epochs.flush("flushAll", epochs.everyone()));
    }

    @Override
    public void close() {
        channel.close();
    }

    @Override
    public String toString() {
        return "Window[" + member.context.name() + ", " + local.count + " " + local.type() + " here]";
    }

    /** A span that is read, or a copy if it is on a device. */
    private RegionSpan source(String call, Span data) {
        RegionSpan span = arguments.readable(call, data);
        return span.region.device == null ? span : DeviceSpans.onHost(span);
    }

    private void moveAndWait(String call, RegionSpan data, int target, long offset, boolean put) {
        channel.observe(call, target, data.bytes(), () -> channel.finish(move(call, data, target, offset, put)));
    }

    /** Confined memory may be touched only while its owner is here. A profile has the time that it takes to start. */
    private Request moveAsync(String call, RegionSpan data, int target, long offset, boolean put) {
        return WholeCall.observe(member, false, () -> channel.factsOf(call, target, data.bytes()), () -> {
            Access access = move(call, data, target, offset, put);
            if (data.region.confined()) channel.finish(access);
            return new WindowRequest(member, access);
        });
    }

    private Access move(String call, RegionSpan data, int target, long offset, boolean put) {
        long start = checkRange(call, data, target, offset);
        return channel.locked(call, () -> {
            if (target == Communicator.NO_RANK)
                return channel.origin.newAccess(call).seal();
            epochs.checkOpen(call, target);
            return channel.origin.move(call, target, start, data.range(), put);
        });
    }

    private void update(
            String call,
            Command.Kind kind,
            RegionSpan data,
            @Nullable RegionSpan previous,
            int target,
            long offset,
            Operator operator) {
        if (target != Communicator.NO_RANK && data.region.device != null) {
            update(call, kind, DeviceSpans.onHost(data), previous, target, offset, operator);
            return;
        }
        if (target != Communicator.NO_RANK && previous != null && previous.region.device != null) {
            DeviceSpans.fill(previous, copy -> update(call, kind, data, copy, target, offset, operator));
            return;
        }
        RegionSpan model = previous != null ? previous : data;
        long start = checkRange(call, model, target, offset);
        Supplier<Access> step = () -> {
            if (target == Communicator.NO_RANK)
                return channel.origin.newAccess(call).seal();
            epochs.checkOpen(call, target);
            var command = new Command(kind, operator, model.element, 0, start, model.bytes());
            return channel.origin.update(
                    call, target, command, data.range(), previous == null ? Range.NONE : previous.range());
        };
        channel.observe(call, target, model.bytes(), () -> channel.run(call, step));
    }

    private BitSet only(String call, int rank) {
        arguments.destination(call, rank, 0);
        var members = new BitSet();
        if (rank != Communicator.NO_RANK) members.set(rank);
        return members;
    }

    /** Returns the offset in bytes. */
    private long checkRange(String call, RegionSpan data, int target, long offset) {
        arguments.destination(call, target, 0);
        if (data.element != local.element && local.element != ElementType.BYTE) {
            throw arguments.wrong(call, "the span holds " + data.element + " and the window " + local.element);
        }
        if (target == Communicator.NO_RANK) return 0;
        long count = data.bytes() / local.element.bytes();
        if (offset < 0 || count > count(target) - offset) {
            throw arguments.wrong(
                    call,
                    "offset " + offset + " and count " + count + " do not lie within rank " + target + "'s "
                            + count(target) + " elements");
        }
        return offset * local.element.bytes();
    }

    private RegionSpan result(String call, Span previous, RegionSpan operand) {
        RegionSpan result = arguments.writable(call, previous);
        if (result.element != operand.element || result.count != operand.count || result.overlaps(operand)) {
            throw arguments.wrong(call, "the result " + result + " must be like " + operand + ", in other memory");
        }
        return result;
    }

    private Operator operatorOf(String call, Op op, RegionSpan data) {
        if (!(Arguments.required(op, "operation") instanceof BuiltinOp(Operator operator))
                || operator == Operator.AVERAGE) {
            throw arguments.wrong(call, "the operation must be built in, and not AVERAGE");
        }
        if (!operator.supports(data.element) || data.count % operator.width() != 0) {
            throw arguments.wrong(call, operator + " is not defined on " + data);
        }
        return operator;
    }

    private Span scalar(String call, long value) {
        if (local.element == ElementType.LONG) return Span.of(new long[] {value});
        if (local.element == ElementType.INT && value == (int) value) return Span.of(new int[] {(int) value});
        throw arguments.wrong(call, value + " is no element of a window of " + local.element + "; pass spans");
    }

    private static long valueOf(Span scalar) {
        Object array = ((RegionSpan) scalar).region.array();
        return array instanceof int[] ints ? ints[0] : ((long[]) requireNonNull(array))[0];
    }
}
