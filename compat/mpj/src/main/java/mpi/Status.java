package mpi;

import io.rankwire.mpi.internal.Basic;
import io.rankwire.mpi.internal.Layout;
import io.rankwire.mpi.internal.Outcome;
import org.jspecify.annotations.Nullable;

/** Describes a message that was received or probed. A count that is not whole is {@link MPI#UNDEFINED}. */
public final class Status {
    public int source;
    public int tag;

    /** Which of several requests this is the status of. */
    public int index;

    /** The items and the elements of a receive. A probe does not know the datatype, and counts elements for both. */
    public int count;

    public int numEls;
    public int countInBytes;

    private final long bytes;
    private final boolean cancelled;

    /** Makes the status of no message. */
    public Status() {
        this(new Outcome(MPI.UNDEFINED, 0, 0, 0, false), null);
    }

    Status(Outcome outcome, @Nullable Layout layout) {
        source = outcome.source();
        tag = outcome.tag();
        countInBytes = narrow(outcome.bytes());
        cancelled = outcome.cancelled();
        bytes = outcome.bytes();
        count = layout == null ? narrow(outcome.elements()) : itemsOf(layout);
        numEls = layout == null || layout.isOneElement() ? count : elementsOf(layout);
    }

    public int Get_count(Datatype datatype) throws MPIException {
        return itemsOf(Datatype.checked(datatype));
    }

    public int Get_elements(Datatype datatype) throws MPIException {
        return elementsOf(Datatype.checked(datatype));
    }

    public boolean Test_cancelled() throws MPIException {
        return cancelled;
    }

    /** Does nothing: the garbage collector frees it. */
    public void free() {}

    private int itemsOf(Layout layout) {
        return narrow(layout.itemsIn(bytesOf(layout)));
    }

    private int elementsOf(Layout layout) {
        return narrow(layout.elementsIn(bytesOf(layout)));
    }

    private long bytesOf(Layout layout) {
        return layout.basic == Basic.OBJECT ? ObjectMessages.objectsIn(bytes) : bytes;
    }

    private static int narrow(long count) {
        return count < 0 || count > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) count;
    }
}
