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

    private final Outcome outcome;

    /** Makes the status of no message. */
    public Status() {
        this(new Outcome(MPI.UNDEFINED, 0, 0, 0, false), null);
    }

    Status(Outcome outcome, @Nullable Layout layout) {
        this.outcome = outcome;
        source = outcome.source();
        tag = outcome.tag();
        countInBytes = narrow(outcome.bytes());
        count = narrow(layout == null ? outcome.elements() : layout.itemsIn(bytesOf(layout)));
        numEls = narrow(layout == null ? outcome.elements() : layout.elementsIn(bytesOf(layout)));
    }

    public int Get_count(Datatype datatype) throws MPIException {
        return new Status(outcome, Datatype.checked(datatype)).count;
    }

    public int Get_elements(Datatype datatype) throws MPIException {
        return new Status(outcome, Datatype.checked(datatype)).numEls;
    }

    public boolean Test_cancelled() throws MPIException {
        return outcome.cancelled();
    }

    /** Does nothing: the garbage collector frees it. */
    public void free() {}

    private long bytesOf(Layout layout) {
        return layout.basic == Basic.OBJECT ? ObjectMessages.objectsIn(outcome) : outcome.bytes();
    }

    private static int narrow(long count) {
        return count < 0 || count > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) count;
    }
}
