package mpi;

import static mpi.Comm.items;

import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Items;
import io.rankwire.mpi.internal.Outcome;
import java.nio.Buffer;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A file that the ranks of a communicator use at once. Every host must see it under the same name. Offsets count the
 * elementary type of the view, and sizes count bytes. Errors are thrown unless the file is given another handler, and a
 * collective call that fails on one rank fails on all.
 */
public final class File {
    /** Where an access goes. The first step is taken in the program's call, and the second in the order of the collectives. */
    private interface Pointer {
        LongSupplier reserve(long bytes);
    }

    private record Reserved(Access access, LongSupplier position) {}

    private final Errors errors = Errors.returning();
    private final AtomicLong position = new AtomicLong();
    private final SharedPointer sharedPosition;
    private volatile @Nullable OpenFile file;
    private volatile View view = View.of(0, MPI.BYTE, MPI.BYTE, "native");
    private FileView given = new FileView(0, MPI.BYTE, MPI.BYTE, "native");
    private Map<String, String> hints;
    private @Nullable Status begun;

    /** Opens a file. It is a collective. */
    public File(Comm comm, String filename, int amode) throws MPIException {
        this(comm, filename, amode, MPI.INFO_NULL);
    }

    public File(Comm comm, String filename, int amode, Info info) throws MPIException {
        hints = Info.hints(info);
        OpenFile opened = errors.get(() -> new OpenFile(comm.channel(), filename, amode));
        file = opened;
        sharedPosition = errors.get(() -> new SharedPointer(opened.ranks));
        if (!opened.has(MPI.MODE_APPEND)) return;
        seek(0, MPI.SEEK_END);
        seekShared(0, MPI.SEEK_END);
    }

    /** Waits for all ranks' accesses. It is a collective. */
    public void close() throws MPIException {
        errors.run(() -> {
            OpenFile closing = file();
            closing.settle(() -> {});
            file = null;
            sharedPosition.close();
            closing.close();
        });
    }

    public static void delete(String filename) throws MPIException {
        var _ = Errors.returning().get(() -> OpenFile.delete(Path.of(filename)));
    }

    public static void delete(String filename, Info info) throws MPIException {
        delete(filename);
    }

    /** Cuts the file, or lengthens it with zeros. It is a collective. */
    public void setSize(long size) throws MPIException {
        errors.run(() -> file().resize(size, false));
    }

    /** Lengthens the file with zeros that take room on the disk, if it is shorter. It is a collective. */
    public void preallocate(long size) throws MPIException {
        errors.run(() -> file().resize(size, true));
    }

    public long getSize() throws MPIException {
        return errors.get(() -> file().size());
    }

    public Group getGroup() throws MPIException {
        return new Group(errors.get(() -> file().ranks.group()));
    }

    public int getAMode() throws MPIException {
        return errors.get(() -> file().mode);
    }

    public void setInfo(Info info) throws MPIException {
        Info all = getInfo();
        all.entries().putAll(Info.hints(info));
        hints = all.entries();
    }

    public Info getInfo() throws MPIException {
        errors.run(this::file);
        return new Info(hints);
    }

    /** Shows this rank the bytes of {@code filetype}, repeated from a byte on, and rewinds all pointers. It is a collective. */
    public void setView(long disp, Datatype etype, Datatype filetype, String datarep) throws MPIException {
        errors.run(() -> {
            file().settle(() -> {});
            long start = disp == MPI.DISPLACEMENT_CURRENT ? view.tiling().offsetOf(sharedPosition.advance(0)) : disp;
            view = Agreement.on(file().ranks, () -> View.of(start, etype, filetype, datarep));
            given = new FileView(start, etype.detached(), filetype.detached(), datarep);
            position.set(0);
            sharedPosition.move(_ -> 0);
        });
    }

    public void setView(long disp, Datatype etype, Datatype filetype, String datarep, Info info) throws MPIException {
        setView(disp, etype, filetype, datarep);
        setInfo(info);
    }

    /** Its derived datatypes are new ones, which the caller may free. */
    public FileView getView() {
        FileView kept = given;
        return new FileView(
                kept.getDisp(), kept.getEType().detached(), kept.getFileType().detached(), kept.getDataRep());
    }

    /** Reads at an offset in the view. The status tells how much the file had. */
    public Status readAt(long offset, Object buf, int count, Datatype type) throws MPIException {
        return now(false, at(offset), items(buf, count, type), false);
    }

    /** Starts {@link #readAt}. */
    public Request iReadAt(long offset, Buffer buf, int count, Datatype type) throws MPIException {
        return start(false, at(offset), items(buf, count, type), false);
    }

    /** Does as {@link #readAt}, as a collective that gathers all ranks' short pieces. */
    public Status readAtAll(long offset, Object buf, int count, Datatype type) throws MPIException {
        return now(true, at(offset), items(buf, count, type), false);
    }

    /** Starts {@link #readAtAll}. */
    public Request iReadAtAll(long offset, Buffer buf, int count, Datatype type) throws MPIException {
        return start(true, at(offset), items(buf, count, type), false);
    }

    /** Does as {@link #readAtAll}, and keeps the status for {@link #readAtAllEnd}. */
    public void readAtAllBegin(long offset, Object buf, int count, Datatype type) throws MPIException {
        begin(() -> readAtAll(offset, buf, count, type));
    }

    public Status readAtAllEnd(Object buf) throws MPIException {
        return end();
    }

    /** Writes at an offset in the view. */
    public Status writeAt(long offset, Object buf, int count, Datatype type) throws MPIException {
        return now(false, at(offset), items(buf, count, type), true);
    }

    /** Starts {@link #writeAt}. */
    public Request iWriteAt(long offset, Buffer buf, int count, Datatype type) throws MPIException {
        return start(false, at(offset), items(buf, count, type), true);
    }

    /** Does as {@link #writeAt}, as a collective that gathers all ranks' short pieces. */
    public Status writeAtAll(long offset, Object buf, int count, Datatype type) throws MPIException {
        return now(true, at(offset), items(buf, count, type), true);
    }

    /** Starts {@link #writeAtAll}. */
    public Request iWriteAtAll(long offset, Buffer buf, int count, Datatype type) throws MPIException {
        return start(true, at(offset), items(buf, count, type), true);
    }

    /** Does as {@link #writeAtAll}, and keeps the status for {@link #writeAtAllEnd}. */
    public void writeAtAllBegin(long offset, Object buf, int count, Datatype type) throws MPIException {
        begin(() -> writeAtAll(offset, buf, count, type));
    }

    public Status writeAtAllEnd(Object buf) throws MPIException {
        return end();
    }

    /** Reads at this rank's own pointer, and moves that on. The status tells how much the file had. */
    public Status read(Object buf, int count, Datatype type) throws MPIException {
        return now(false, own(), items(buf, count, type), false);
    }

    /** Starts {@link #read}. */
    public Request iRead(Buffer buf, int count, Datatype type) throws MPIException {
        return start(false, own(), items(buf, count, type), false);
    }

    /** Does as {@link #read}, as a collective that gathers all ranks' short pieces. */
    public Status readAll(Object buf, int count, Datatype type) throws MPIException {
        return now(true, own(), items(buf, count, type), false);
    }

    /** Starts {@link #readAll}. */
    public Request iReadAll(Buffer buf, int count, Datatype type) throws MPIException {
        return start(true, own(), items(buf, count, type), false);
    }

    /** Does as {@link #readAll}, and keeps the status for {@link #readAllEnd}. */
    public void readAllBegin(Object buf, int count, Datatype type) throws MPIException {
        begin(() -> readAll(buf, count, type));
    }

    public Status readAllEnd(Object buf) throws MPIException {
        return end();
    }

    /** Writes at this rank's own pointer, and moves that on. */
    public Status write(Object buf, int count, Datatype type) throws MPIException {
        return now(false, own(), items(buf, count, type), true);
    }

    /** Starts {@link #write}. */
    public Request iWrite(Buffer buf, int count, Datatype type) throws MPIException {
        return start(false, own(), items(buf, count, type), true);
    }

    /** Does as {@link #write}, as a collective that gathers all ranks' short pieces. */
    public Status writeAll(Object buf, int count, Datatype type) throws MPIException {
        return now(true, own(), items(buf, count, type), true);
    }

    /** Starts {@link #writeAll}. */
    public Request iWriteAll(Buffer buf, int count, Datatype type) throws MPIException {
        return start(true, own(), items(buf, count, type), true);
    }

    /** Does as {@link #writeAll}, and keeps the status for {@link #writeAllEnd}. */
    public void writeAllBegin(Object buf, int count, Datatype type) throws MPIException {
        begin(() -> writeAll(buf, count, type));
    }

    public Status writeAllEnd(Object buf) throws MPIException {
        return end();
    }

    /** Reads at the pointer that all ranks share, and moves that on. The status tells how much the file had. */
    public Status readShared(Object buf, int count, Datatype type) throws MPIException {
        return now(false, shared(), items(buf, count, type), false);
    }

    /** Starts {@link #readShared}. */
    public Request iReadShared(Buffer buf, int count, Datatype type) throws MPIException {
        return start(false, shared(), items(buf, count, type), false);
    }

    /** Does as {@link #readShared} for all ranks, in their order. It is a collective. */
    public Status readOrdered(Object buf, int count, Datatype type) throws MPIException {
        return now(true, inOrder(), items(buf, count, type), false);
    }

    /** Does as {@link #readOrdered}, and keeps the status for {@link #readOrderedEnd}. */
    public void readOrderedBegin(Object buf, int count, Datatype type) throws MPIException {
        begin(() -> readOrdered(buf, count, type));
    }

    public Status readOrderedEnd(Object buf) throws MPIException {
        return end();
    }

    /** Writes at the pointer that all ranks share, and moves that on. */
    public Status writeShared(Object buf, int count, Datatype type) throws MPIException {
        return now(false, shared(), items(buf, count, type), true);
    }

    /** Starts {@link #writeShared}. */
    public Request iWriteShared(Buffer buf, int count, Datatype type) throws MPIException {
        return start(false, shared(), items(buf, count, type), true);
    }

    /** Does as {@link #writeShared} for all ranks, in their order. It is a collective. */
    public Status writeOrdered(Object buf, int count, Datatype type) throws MPIException {
        return now(true, inOrder(), items(buf, count, type), true);
    }

    /** Does as {@link #writeOrdered}, and keeps the status for {@link #writeOrderedEnd}. */
    public void writeOrderedBegin(Object buf, int count, Datatype type) throws MPIException {
        begin(() -> writeOrdered(buf, count, type));
    }

    public Status writeOrderedEnd(Object buf) throws MPIException {
        return end();
    }

    public void seek(long offset, int whence) throws MPIException {
        errors.run(() -> position.set(view.seek(file(), position.get(), offset, whence)));
    }

    public long getPosition() throws MPIException {
        errors.run(this::file);
        return position.get() / view.unitBytes();
    }

    /** {@return the byte of the file at which an offset in the view lies} */
    public long getByteOffset(long offset) throws MPIException {
        errors.run(this::file);
        return errors.get(() -> view.tiling().offsetOf(view.positionOf(offset)));
    }

    /** It is a collective, in which rank 0's arguments count. */
    public void seekShared(long offset, int whence) throws MPIException {
        errors.run(() -> {
            file().settle(() -> {});
            sharedPosition.move(current -> view.seek(file(), current, offset, whence));
        });
    }

    public long getPositionShared() throws MPIException {
        errors.run(this::file);
        return errors.get(() -> sharedPosition.advance(0) / view.unitBytes());
    }

    /** {@return {@link Datatype#getExtent()}, since a type has the same size in each representation} */
    public int getTypeExtent(Datatype type) throws MPIException {
        errors.run(this::file);
        errors.run(Datatype.of(type)::layout);
        return type.getExtent();
    }

    /** In atomic mode, accesses take turns. It is a collective. */
    public void setAtomicity(boolean atomicity) throws MPIException {
        errors.run(() -> file().setAtomic(atomicity));
    }

    public boolean getAtomicity() throws MPIException {
        return errors.get(() -> file().isAtomic());
    }

    /** Puts all ranks' writes on the disk, where every rank can read them. It is a collective. */
    public void sync() throws MPIException {
        errors.run(() -> file().sync());
    }

    public void setErrhandler(Errhandler errhandler) throws MPIException {
        errors.run(this::file);
        errors.set(errhandler);
    }

    public Errhandler getErrhandler() throws MPIException {
        errors.run(this::file);
        return errors.handler;
    }

    /** Ends the job as a failed call would, unless the handler is {@link MPI#ERRORS_RETURN}. */
    public void callErrhandler(int errorCode) throws MPIException {
        errors.run(this::file);
        errors.call(errorCode);
    }

    private Pointer at(long offset) {
        return _ -> fixed(view.positionOf(offset));
    }

    private Pointer own() {
        return bytes -> fixed(position.getAndAdd(bytes));
    }

    private Pointer shared() {
        return bytes -> fixed(sharedPosition.advance(bytes));
    }

    private Pointer inOrder() {
        return bytes -> () -> sharedPosition.advanceInOrder(bytes);
    }

    private static LongSupplier fixed(long start) {
        return () -> start;
    }

    private Status now(boolean collective, Pointer pointer, Items items, boolean write) throws MPIException {
        return new Status(errors.get(() -> {
            if (collective) file().awaitCollectives();
            return prepare(collective, pointer, items, write).get();
        }));
    }

    private Request start(boolean collective, Pointer pointer, Items items, boolean write) throws MPIException {
        return new Request(
                errors,
                errors.get(() -> file().start(collective, prepare(collective, pointer, items, write))
                        .pending(outcome -> outcome)));
    }

    /** A rank with a wrong argument still takes part in a collective, so that the others hear of it. */
    private Supplier<Outcome> prepare(boolean collective, Pointer pointer, Items items, boolean write) {
        OpenFile open = file();
        Supplier<Reserved> checked;
        try {
            var access = new Access(open, view, items, write);
            var reserved = new Reserved(access, pointer.reserve(access.bytes()));
            if (!collective) return () -> access.alone(reserved.position.getAsLong());
            checked = () -> reserved;
        } catch (RuntimeException e) {
            if (!collective) throw e;
            checked = () -> {
                throw e;
            };
        }
        Supplier<Reserved> own = checked;
        return () -> {
            Reserved agreed = Agreement.on(open.ranks, own);
            return agreed.access.together(agreed.position.getAsLong());
        };
    }

    private void begin(Errors.Checked<Status> access) throws MPIException {
        errors.run(() -> ErrorClass.REQUEST.require(begun == null, "end the file's last split call first"));
        begun = access.get();
    }

    private Status end() throws MPIException {
        return errors.get(() -> {
            Status status = begun;
            if (status == null) throw ErrorClass.REQUEST.fault("the file has no split call that has begun");
            begun = null;
            return status;
        });
    }

    private OpenFile file() {
        OpenFile open = file;
        if (open == null) throw ErrorClass.FILE.fault("the file is closed");
        return open;
    }
}
