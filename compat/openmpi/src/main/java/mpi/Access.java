package mpi;

import io.rankwire.Blocks;
import io.rankwire.Span;
import io.rankwire.mpi.internal.Dialect;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Items;
import io.rankwire.mpi.internal.Memory;
import io.rankwire.mpi.internal.Outcome;
import io.rankwire.mpi.internal.Tiling;
import java.io.IOException;

/** One checked read or write of a file. */
final class Access {
    private final OpenFile file;
    private final View view;
    private final Items items;
    private final Span memory;
    private final boolean write;

    /** The bytes to move, and where in the file they lie. */
    private record Plan(Blocks pieces, Span bytes) {}

    Access(OpenFile file, View view, Items items, boolean write) {
        this.file = file;
        this.view = view;
        this.items = items.kept();
        this.write = write;
        memory = items.span();
        file.checkAccess(write);
    }

    long bytes() {
        return memory.bytes();
    }

    Outcome alone(long position) {
        return file.alone(() -> move(plan(position), false));
    }

    /** All ranks call this together. */
    Outcome together(long position) {
        // To gather pieces would mix the ranks' accesses.
        if (file.isAtomic()) return Agreement.on(file.ranks, () -> alone(position));
        Plan plan = Agreement.on(file.ranks, () -> plan(position));
        return OpenFile.io(() -> move(plan, true));
    }

    /** A read stops at the end of the file. */
    private Plan plan(long position) {
        Blocks pieces = view.tiling().pieces(position, bytes(), write ? Long.MAX_VALUE : file.size());
        long bytes = Tiling.bytesOf(pieces);
        if (!write) return new Plan(pieces, isStaged() ? Memory.allocate(bytes) : memory.slice(0, bytes));
        ErrorClass.TYPE.require(bytes == bytes(), "the view shows no byte to write to");
        if (!view.portable()) return new Plan(pieces, memory);
        Span converted = Memory.copyOf(memory);
        items.layout().swapBytes(converted.segment());
        return new Plan(pieces, converted);
    }

    private Outcome move(Plan plan, boolean together) throws IOException {
        if (write && together) file.data.writeAll(plan.pieces, plan.bytes);
        else if (write) file.data.write(plan.pieces, plan.bytes);
        else if (together) file.data.readAll(plan.pieces, plan.bytes);
        else file.data.read(plan.pieces, plan.bytes);
        if (!write && isStaged()) {
            if (view.portable()) items.layout().swapBytes(plan.bytes.segment());
            items.fill(plan.bytes);
        }
        return Dialect.OPEN_MPI.empty(false).withBytes(plan.bytes.bytes());
    }

    private boolean isStaged() {
        return view.portable() || items.overlap(memory);
    }
}
