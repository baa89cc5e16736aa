package mpi;

import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Layout;
import io.rankwire.mpi.internal.Outcome;

/** Describes a message that was received or probed. A count that is not whole is {@link MPI#UNDEFINED}. */
public final class Status {
    private final int source;
    private final int tag;
    private long bytes;
    private boolean cancelled;
    int index;

    Status(Outcome outcome) {
        source = outcome.source();
        tag = outcome.tag();
        bytes = outcome.bytes();
        cancelled = outcome.cancelled();
    }

    public int getCount(Datatype datatype) throws MPIException {
        return narrow(Datatype.checked(datatype).itemsIn(bytes));
    }

    public boolean isCancelled() throws MPIException {
        return cancelled;
    }

    /** {@return the number of primitive elements} */
    public int getElements(Datatype datatype) throws MPIException {
        return narrow(getElementsX(datatype).getCount());
    }

    public Count getElementsX(Datatype datatype) throws MPIException {
        Layout layout = Datatype.checked(datatype);
        long elements = isElement(datatype) ? layout.itemsIn(bytes) : layout.elementsIn(bytes);
        return new Count(elements < 0 ? MPI.UNDEFINED : elements);
    }

    public void setElements(Datatype datatype, int count) throws MPIException {
        setElementsX(datatype, new Count(count));
    }

    public void setElementsX(Datatype datatype, Count count) throws MPIException {
        Layout layout = Datatype.checked(datatype);
        Errors.WORLD.run(() -> ErrorClass.COUNT.require(count.getCount() >= 0, "a count is from 0"));
        bytes = isElement(datatype) ? count.getCount() * layout.size : layout.bytesOf(count.getCount());
    }

    public void setCancelled(boolean flag) throws MPIException {
        cancelled = flag;
    }

    public int getSource() {
        return source;
    }

    public int getTag() {
        return tag;
    }

    /** {@return {@link MPI#SUCCESS}, since a failed operation gives no status} */
    public int getError() {
        return MPI.SUCCESS;
    }

    /** {@return which of several requests this is the status of} */
    public int getIndex() {
        return index;
    }

    /** To Open MPI a pair or a complex number is one element. */
    private static boolean isElement(Datatype type) {
        return Datatype.of(type).isPredefined();
    }

    private static int narrow(long count) {
        return count < 0 || count > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) count;
    }
}
