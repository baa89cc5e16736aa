package mpi;

import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Span;
import io.rankwire.Window;
import io.rankwire.mpi.internal.Basic;
import io.rankwire.mpi.internal.Dialect;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Fault;
import io.rankwire.mpi.internal.Items;
import io.rankwire.mpi.internal.Layout;
import io.rankwire.mpi.internal.Memory;
import io.rankwire.mpi.internal.Operator;
import io.rankwire.mpi.internal.Reduction;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The accesses of a {@link Win}, as calls on a window of bytes: one for each piece of the target's datatype. */
final class RemoteMemory {
    /** Some items in a rank's part. Their buffer is unused, and their offset is in that rank's displacement units. */
    record Target(int rank, long displacement, Items items) {}

    private interface Piece {
        void access(long packedOffset, long bytes, long windowOffset);
    }

    final Window window;

    /** Its locks make those accumulations atomic for which Rankwire has no operation. */
    private final Window guard;

    private final ReentrantLock guarding = new ReentrantLock();
    private final long[] unitBytes;
    private final boolean dynamic;

    RemoteMemory(Communicator ranks, Span memory, long unit, boolean dynamic) {
        this.dynamic = dynamic;
        unitBytes = new long[ranks.size()];
        ranks.allGather(Span.of(new long[] {unit}), Span.of(unitBytes));
        window = Window.of(ranks, memory);
        guard = Window.allocate(ranks, DataType.BYTE, 1);
    }

    int peer(int rank) {
        return Dialect.OPEN_MPI.peer(rank, unitBytes.length);
    }

    /** A rank whose part can be locked. */
    int holder(int rank) {
        ErrorClass.RANK.require(rank != MPI.PROC_NULL, "PROC_NULL has no lock");
        return peer(rank);
    }

    /** As in a message, the receiving side may have more room. */
    List<io.rankwire.Request> move(Items origin, Target target, boolean put) {
        List<io.rankwire.Request> requests = new ArrayList<>();
        boolean spare = put ? origin.bytes() < target.items.bytes() : origin.bytes() > target.items.bytes();
        Span data = spare ? origin.span() : matching(origin, target);
        forEachPiece(target, (at, bytes, offset) -> {
            if (at >= data.bytes()) return;
            Span piece = data.slice(at, Math.min(bytes, data.bytes() - at));
            requests.add(
                    put ? window.putAsync(piece, target.rank, offset) : window.getAsync(piece, target.rank, offset));
        });
        return requests;
    }

    void accumulate(Items origin, @Nullable Items result, Target target, Operator operator) {
        ErrorClass.OP.require(operator instanceof Operator.Builtin, "a window takes only predefined operations");
        Layout layout = target.items.layout();
        boolean reads = operator == Operator.Builtin.NO_OP;
        ErrorClass.OP.require(!reads || result != null, "NO_OP is only for the calls that fetch");
        Reduction how = reads || operator == Operator.Builtin.REPLACE ? null : Reduction.of(operator, layout);
        Span operand = reads ? Memory.allocate(target.items.bytes()) : matching(origin, target);
        Span fetched = result == null ? null : matching(result, target);
        if (peer(target.rank) < 0) return;
        Span previous = Memory.allocate(fetched == null && how != null && how.builtIn() ? 0 : operand.bytes());
        Basic basic = layout.basic;
        if (basic == null || basic.isMixed() || (how != null && !how.builtIn())) {
            underGuard(reads ? null : operand, previous, target, how);
        } else {
            DataType type = how == null ? integerOf(basic.first.bytes()) : how.element();
            forEachPiece(target, (at, bytes, offset) -> {
                Span values = operand.slice(at, bytes).as(type);
                if (how != null && fetched == null) window.accumulate(values, how.op(), target.rank, offset);
                else if (how == null && !reads)
                    window.getAndSet(values, previous.slice(at, bytes).as(type), target.rank, offset);
                else
                    window.getAndAccumulate(
                            values,
                            previous.slice(at, bytes).as(type),
                            how == null ? io.rankwire.Op.BIT_OR : how.op(),
                            target.rank,
                            offset);
            });
        }
        if (fetched != null) previous.copyTo(fetched);
    }

    void compareAndSwap(Items replacement, Items expected, Items result, Target target) {
        Layout layout = target.items.layout();
        ErrorClass.TYPE.require(
                layout.basic != null && layout.size == layout.basic.first.bytes(),
                "compareAndSwap takes one primitive element");
        DataType type = integerOf((int) layout.size);
        forEachPiece(
                target,
                (_, _, offset) -> window.compareAndSwap(
                        expected.span().as(type),
                        replacement.span().as(type),
                        result.span().as(type),
                        target.rank,
                        offset));
    }

    void close() {
        try (guard) {
            window.close();
        }
    }

    private void underGuard(@Nullable Span operand, Span previous, Target target, @Nullable Reduction how) {
        guarding.lock();
        try {
            guard.lock(target.rank);
            try {
                forEachPiece(target, (at, bytes, offset) -> window.get(previous.slice(at, bytes), target.rank, offset));
                if (operand == null) return;
                Span next = Memory.copyOf(operand);
                if (how != null) how.fold(previous, next);
                forEachPiece(target, (at, bytes, offset) -> window.put(next.slice(at, bytes), target.rank, offset));
                window.flush(target.rank);
            } finally {
                guard.unlock(target.rank);
            }
        } finally {
            guarding.unlock();
        }
    }

    /** Checks the whole range first, so that a wrong access changes nothing. */
    private void forEachPiece(Target target, Piece piece) {
        if (peer(target.rank) < 0 || target.items.bytes() == 0) return;
        if (dynamic) throw Fault.notOffered("Access to a dynamic window, for which Java has no addresses,");
        Layout layout = target.items.layout();
        long count = target.items.count();
        long start = target.displacement * unitBytes[target.rank];
        ErrorClass.DISP.require(target.displacement >= 0, "a displacement is from 0");
        if (start + layout.start(count) < 0 || start + layout.end(count) > window.count(target.rank)) {
            throw ErrorClass.RMA_RANGE.fault("bytes " + (start + layout.start(count)) + " to "
                    + (start + layout.end(count)) + " do not lie within the " + window.count(target.rank) + " of rank "
                    + target.rank + "'s window");
        }
        long[] packed = {0};
        layout.visit(count, (offset, bytes) -> {
            piece.access(packed[0], bytes, start + offset);
            packed[0] += bytes;
        });
    }

    private static Span matching(Items local, Target target) {
        if (local.bytes() != target.items.bytes())
            throw ErrorClass.TYPE.fault(
                    "the origin has " + local.bytes() + " bytes, and the target " + target.items.bytes());
        return local.span();
    }

    private static DataType integerOf(int bytes) {
        return switch (bytes) {
            case 1 -> DataType.BYTE;
            case 2 -> DataType.SHORT;
            case 4 -> DataType.INT;
            default -> DataType.LONG;
        };
    }
}
