package mpi;

import io.rankwire.mpi.internal.Fault;
import java.nio.Buffer;

/** File I/O, which is not offered. The class lets a program compile, and fail with a clear message only if it opens a file. */
@SuppressWarnings("DoNotCallSuggester") // Programs must still compile.
public final class File {
    public File(Comm comm, String filename, int amode) throws MPIException {
        throw refusal();
    }

    public File(Comm comm, String filename, int amode, Info info) throws MPIException {
        throw refusal();
    }

    public void close() throws MPIException {
        throw refusal();
    }

    public static void delete(String filename) throws MPIException {
        throw refusal();
    }

    public static void delete(String filename, Info info) throws MPIException {
        throw refusal();
    }

    public void setSize(long size) throws MPIException {
        throw refusal();
    }

    public void preallocate(long size) throws MPIException {
        throw refusal();
    }

    public long getSize() throws MPIException {
        throw refusal();
    }

    public Group getGroup() throws MPIException {
        throw refusal();
    }

    public int getAMode() throws MPIException {
        throw refusal();
    }

    public void setInfo(Info info) throws MPIException {
        throw refusal();
    }

    public Info getInfo() throws MPIException {
        throw refusal();
    }

    public void setView(long disp, Datatype etype, Datatype filetype, String datarep) throws MPIException {
        throw refusal();
    }

    public void setView(long disp, Datatype etype, Datatype filetype, String datarep, Info info) throws MPIException {
        throw refusal();
    }

    public FileView getView() {
        throw Fault.notOffered("File I/O");
    }

    public Status readAt(long offset, Object buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Status readAtAll(long offset, Object buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Status writeAt(long offset, Object buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Status writeAtAll(long offset, Object buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Request iReadAt(long offset, Buffer buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Request iReadAtAll(long offset, Buffer buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Request iWriteAt(long offset, Buffer buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Request iWriteAtAll(long offset, Buffer buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Status read(Object buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Status readAll(Object buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Status write(Object buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Status writeAll(Object buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Request iRead(Buffer buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Request iReadAll(Buffer buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Request iWrite(Buffer buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Request iWriteAll(Buffer buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public void seek(long offset, int whence) throws MPIException {
        throw refusal();
    }

    public long getPosition() throws MPIException {
        throw refusal();
    }

    public long getByteOffset(long offset) throws MPIException {
        throw refusal();
    }

    public Status readShared(Object buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Status writeShared(Object buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Request iReadShared(Buffer buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Request iWriteShared(Buffer buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Status readOrdered(Object buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Status writeOrdered(Object buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public void seekShared(long offset, int whence) throws MPIException {
        throw refusal();
    }

    public long getPositionShared() throws MPIException {
        throw refusal();
    }

    public void readAtAllBegin(long offset, Object buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Status readAtAllEnd(Object buf) throws MPIException {
        throw refusal();
    }

    public void writeAtAllBegin(long offset, Object buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Status writeAtAllEnd(Object buf) throws MPIException {
        throw refusal();
    }

    public void readAllBegin(Object buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Status readAllEnd(Object buf) throws MPIException {
        throw refusal();
    }

    public void writeAllBegin(Object buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Status writeAllEnd(Object buf) throws MPIException {
        throw refusal();
    }

    public void readOrderedBegin(Object buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Status readOrderedEnd(Object buf) throws MPIException {
        throw refusal();
    }

    public void writeOrderedBegin(Object buf, int count, Datatype type) throws MPIException {
        throw refusal();
    }

    public Status writeOrderedEnd(Object buf) throws MPIException {
        throw refusal();
    }

    public int getTypeExtent(Datatype type) throws MPIException {
        throw refusal();
    }

    public void setAtomicity(boolean atomicity) throws MPIException {
        throw refusal();
    }

    public boolean getAtomicity() throws MPIException {
        throw refusal();
    }

    public void sync() throws MPIException {
        throw refusal();
    }

    public void setErrhandler(Errhandler errhandler) throws MPIException {
        throw refusal();
    }

    public Errhandler getErrhandler() throws MPIException {
        throw refusal();
    }

    public void callErrhandler(int errorCode) throws MPIException {
        throw refusal();
    }

    private static MPIException refusal() {
        return new MPIException(Fault.notOffered("File I/O"));
    }
}
