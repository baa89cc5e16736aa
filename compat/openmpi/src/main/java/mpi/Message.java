package mpi;

import static java.util.Objects.requireNonNull;

import io.rankwire.mpi.internal.Dialect;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Pending;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A message that a probe has set aside, so that no other thread can receive it. */
@SuppressWarnings("exports") // Users need not have JSpecify.
public final class Message {
    private io.rankwire.@Nullable Message claimed;
    private Errors errors = Errors.WORLD;

    public Message() {}

    public boolean isNull() {
        return claimed == null;
    }

    /** {@return whether it is from {@link MPI#PROC_NULL}} */
    public boolean isNoProc() {
        return claimed != null && claimed.status().source() < 0;
    }

    /** Waits for a message, and makes this object stand for it. */
    public Status mProbe(int source, int tag, Comm comm) throws MPIException {
        return requireNonNull(claim(source, tag, comm, true));
    }

    /** Does as {@link #mProbe}, or returns null and changes nothing if no message has come. */
    public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
        return claim(source, tag, comm, false);
    }

    public Status mRecv(Object buf, int count, Datatype type) throws MPIException {
        return imRecv(buf, count, type).waitStatus();
    }

    /** Starts {@link #mRecv}. */
    public Request imRecv(Object buf, int count, Datatype type) throws MPIException {
        return errors.get(() -> {
            if (claimed == null) throw ErrorClass.REQUEST.fault("the message is null; call mProbe first");
            Pending pending = Pending.receive(Comm.items(buf, count, type), Dialect.OPEN_MPI, claimed::recvAsync);
            claimed = null;
            return new Request(errors, pending);
        });
    }

    /** For NIO buffers, as in Open MPI. */
    public Request imRecv(Buffer buf, int count, Datatype type) throws MPIException {
        return imRecv((Object) buf, count, type);
    }

    private @Nullable Status claim(int source, int tag, Comm comm, boolean wait) throws MPIException {
        var found = comm.get(() -> comm.messages().claim(source, tag, wait)).orElse(null);
        if (found == null) return null;
        errors = comm.errors();
        claimed = found;
        return new Status(Dialect.OPEN_MPI.outcome(found.status()));
    }
}
