package mpi;

import io.rankwire.Span;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Memory;
import java.nio.Buffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Memory that each rank of a communicator opens to the others. Its size and its unit count the buffer's elements. */
@SuppressWarnings("exports") // Users need not have JSpecify.
public final class Win extends WinCalls implements Freeable {
    public static final int WIN_NULL = 0;
    public static final int FLAVOR_PRIVATE = 0;
    public static final int FLAVOR_SHARED = 1;

    private final Attributes attributes = new Attributes();
    private final io.rankwire.Group ranks;
    private final @Nullable Buffer base;
    private final int unitBytes;
    private final @Nullable Set<Buffer> attached;
    private final Span local;
    private Map<String, String> hints;

    /** Makes a window of a buffer. It is a collective. */
    public Win(Buffer base, int size, int dispUnit, Info info, Comm comm) throws MPIException {
        this(base, size, dispUnit, info, comm, false, elementBytes(base));
    }

    /** Makes a window of {@code base}, or of new memory if that is too small. {@link MPI#WIN_BASE} gives the buffer. */
    public Win(int size, int dispUnit, Info info, Comm comm, Buffer base, int flavor) throws MPIException {
        this(
                base != null && base.capacity() >= size
                        ? base
                        : MPI.newByteBuffer(Math.max(0, size) * elementBytes(base)),
                size,
                dispUnit,
                info,
                comm,
                false,
                elementBytes(base));
    }

    /** Makes a dynamic window. Buffers can be attached to it, but access needs addresses, and is not offered. */
    public Win(Info info, Comm comm) throws MPIException {
        this(null, 0, 1, info, comm, true, 1);
    }

    private Win(@Nullable Buffer base, int size, int dispUnit, Info info, Comm comm, boolean dynamic, int elementBytes)
            throws MPIException {
        this.base = base;
        unitBytes = dispUnit * elementBytes;
        attached = dynamic ? Collections.newSetFromMap(new IdentityHashMap<>()) : null;
        hints = Info.hints(info);
        ranks = comm.get(() -> comm.channel().local.group());
        local = comm.get(() -> {
            ErrorClass.COMM.require(!comm.channel().isInter(), "a window needs an intracommunicator");
            ErrorClass.DISP.require(dispUnit > 0, "the displacement unit is from 1");
            return part(base, (long) size * elementBytes);
        });
        memory = comm.get(() -> new RemoteMemory(comm.channel().local, local, unitBytes, dynamic));
    }

    public void attach(Buffer base, int size) throws MPIException {
        run(_ -> {
            var _ = part(base, (long) size * elementBytes(base));
            ErrorClass.ARG.require(attached().add(base), "the buffer is attached already");
        });
    }

    public void detach(Buffer base) throws MPIException {
        run(_ -> ErrorClass.ARG.require(attached().remove(base), "the buffer is not attached"));
    }

    public Group getGroup() throws MPIException {
        return new Group(ifOpen(ranks));
    }

    public void setErrhandler(Errhandler errhandler) throws MPIException {
        ifOpen(errors).set(errhandler);
    }

    public Errhandler getErrhandler() throws MPIException {
        return ifOpen(errors).handler;
    }

    /** Raises an error, as a failed call would. */
    @SuppressWarnings("DoNotCallSuggester")
    public void callErrhandler(int errorCode) throws MPIException {
        throw errors.raise(errorCode);
    }

    public static int createKeyval() throws MPIException {
        return Attributes.createKey();
    }

    public static void freeKeyval(int keyval) throws MPIException {
        Attributes.freeKey(keyval);
    }

    public void setAttr(int keyval, Object value) throws MPIException {
        run(_ -> attributes.set(keyval, value));
    }

    /** {@return the value, or null} {@link MPI#WIN_SIZE} and {@link MPI#WIN_DISP_UNIT} are in bytes. */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        Attributes own = ifOpen(attributes);
        return switch (keyval) {
            case MPI.WIN_BASE -> base;
            case MPI.WIN_SIZE -> errors.get(() -> Math.toIntExact(local.bytes()));
            case MPI.WIN_DISP_UNIT -> unitBytes;
            default -> errors.get(() -> own.get(keyval));
        };
    }

    public void deleteAttr(int keyval) throws MPIException {
        run(_ -> attributes.delete(keyval));
    }

    /** Waits until all ranks have called it. */
    @Override
    public void free() throws MPIException {
        run(RemoteMemory::close);
        memory = null;
    }

    public Info getInfo() throws MPIException {
        return new Info(ifOpen(hints));
    }

    public void setInfo(Info info) throws MPIException {
        hints = ifOpen(Info.hints(info));
    }

    public String getName() throws MPIException {
        return ifOpen(attributes).name;
    }

    public void setName(String name) throws MPIException {
        run(_ -> attributes.rename(name));
    }

    private <T> T ifOpen(T value) throws MPIException {
        run(_ -> {});
        return value;
    }

    private Set<Buffer> attached() {
        if (attached == null) throw ErrorClass.WIN.fault("the window is not dynamic");
        return attached;
    }

    private static Span part(@Nullable Buffer buffer, long bytes) {
        Span all = Memory.of(buffer);
        if (bytes < 0 || bytes > all.bytes())
            throw ErrorClass.SIZE.fault("a buffer of " + all.bytes() + " bytes has no " + bytes);
        return all.slice(0, bytes);
    }

    private static int elementBytes(@Nullable Buffer buffer) {
        return switch (buffer) {
            case CharBuffer _, ShortBuffer _ -> 2;
            case IntBuffer _, FloatBuffer _ -> 4;
            case LongBuffer _, DoubleBuffer _ -> 8;
            case null, default -> 1;
        };
    }
}
