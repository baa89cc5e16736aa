package mpi;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Span;
import io.rankwire.Window;
import io.rankwire.io.SharedFile;
import io.rankwire.mpi.internal.Channel;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Later;
import io.rankwire.mpi.internal.Session;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link File} between its opening and its closing: its size, its atomicity, and the order of its calls. */
final class OpenFile {
    /** Work that may fail with the system's errors. */
    interface Io<T> {
        T run() throws IOException;
    }

    private static final int ALL_MODES = 2 * MPI.MODE_SEQUENTIAL - 1;
    private static final int ZEROS_BYTES = 1 << 20;

    final int mode;
    final SharedFile data;

    /** The file's own, so that its collectives and the program's may interleave. */
    final Communicator ranks;

    private final Session session;
    private final Path path;
    private final Set<Later<?>> pending = ConcurrentHashMap.newKeySet();
    private @Nullable Later<?> lastCollective;

    /** In atomic mode, each access holds its lock on rank 0. A window's lock is a rank's, so its threads take turns. */
    private volatile @Nullable Window guard;

    private final ReentrantLock turn = new ReentrantLock();

    /** All ranks call this together. */
    OpenFile(Channel parent, String name, int mode) {
        ErrorClass.COMM.require(!parent.isInter(), "a file needs an intracommunicator");
        this.mode = mode;
        session = parent.session;
        path = Agreement.on(parent.local, () -> {
            checkMode();
            return Path.of(name);
        });
        Agreement.onValue(parent.local, mode, "mode");
        List<StandardOpenOption> options = new ArrayList<>();
        if (!has(MPI.MODE_WRONLY)) options.add(READ);
        if (!has(MPI.MODE_RDONLY)) options.add(WRITE);
        if (has(MPI.MODE_CREATE)) options.add(has(MPI.MODE_EXCL) ? CREATE_NEW : CREATE);
        data = io(() -> SharedFile.open(parent.local, path, options.toArray(StandardOpenOption[]::new)));
        ranks = parent.local.dup();
    }

    static <T> T io(Io<T> work) {
        try {
            return work.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static boolean delete(Path path) {
        return io(() -> {
            ErrorClass.BAD_FILE.require(!Files.isDirectory(path), path + " is a folder");
            Files.delete(path);
            return true;
        });
    }

    boolean has(int flag) {
        return (mode & flag) != 0;
    }

    void checkAccess(boolean write) {
        if (write && has(MPI.MODE_RDONLY)) throw ErrorClass.READ_ONLY.fault(path + " is open with MODE_RDONLY");
        if (!write && has(MPI.MODE_WRONLY)) throw ErrorClass.ACCESS.fault(path + " is open with MODE_WRONLY");
    }

    long size() {
        return io(data::size);
    }

    /** To preallocate writes zeros, since a file that is only lengthened has no room on the disk yet. */
    void resize(long bytes, boolean preallocate) {
        settle(() -> {
            ErrorClass.ARG.require(bytes >= 0, "the size of a file is from 0");
            checkAccess(true);
        });
        Agreement.onValue(ranks, bytes, "size");
        var _ = Agreement.on(
                ranks,
                () -> io(() -> {
                    if (!preallocate) {
                        data.setSize(bytes);
                        return true;
                    }
                    data.sync();
                    if (ranks.rank() > 0) return true;
                    Span zeros = Span.of(new byte[ZEROS_BYTES]);
                    for (long at = data.size(); at < bytes; at += ZEROS_BYTES)
                        data.write(at, zeros.slice(0, Math.min(ZEROS_BYTES, bytes - at)));
                    return true;
                }));
    }

    void sync() {
        settle(() -> ErrorClass.ACCESS.require(!has(MPI.MODE_RDONLY), path + " is open with MODE_RDONLY"));
        var _ = io(() -> {
            data.sync();
            return true;
        });
    }

    boolean isAtomic() {
        return guard != null;
    }

    void setAtomic(boolean atomic) {
        settle(() -> {});
        Agreement.onValue(ranks, atomic ? 1 : 0, "atomicity");
        Window old = guard;
        if (atomic == (old != null)) return;
        guard = atomic ? Window.allocate(ranks, DataType.BYTE, 1) : null;
        if (old != null) old.close();
    }

    /** In atomic mode, runs an access while no other does. */
    <T> T alone(Io<T> access) {
        Window held = guard;
        if (held == null) return io(access);
        turn.lock();
        try {
            held.lock(0);
            try {
                return io(access);
            } finally {
                held.unlock(0);
            }
        } finally {
            turn.unlock();
        }
    }

    /** A collective call runs after those that were started before it. */
    synchronized <T> Later<T> start(boolean collective, Supplier<T> call) {
        Later<?> before = collective ? lastCollective : null;
        Later<T> later = session.inBackground(() -> {
            if (before != null) before.ended().await();
            return call.get();
        });
        if (collective) lastCollective = later;
        if (Integer.bitCount(pending.size()) == 1)
            pending.removeIf(other -> other.task().isDone());
        pending.add(later);
        return later;
    }

    void awaitCollectives() {
        Later<?> last;
        synchronized (this) {
            last = lastCollective;
        }
        if (last != null) last.ended().await();
    }

    /** Waits until all ranks have ended their accesses and passed a check. */
    void settle(Runnable check) {
        for (Later<?> later : List.copyOf(pending)) {
            later.ended().await();
            pending.remove(later);
        }
        Agreement.onAction(ranks, check);
    }

    /** All ranks have settled. */
    void close() {
        try (ranks;
                var _ = guard) {
            var _ = Agreement.on(
                    ranks,
                    () -> io(() -> {
                        data.close();
                        return true;
                    }));
            if (has(MPI.MODE_DELETE_ON_CLOSE))
                Agreement.onAction(ranks, () -> io(() -> ranks.rank() == 0 && Files.deleteIfExists(path)));
        }
    }

    private void checkMode() {
        int access = mode & (MPI.MODE_RDONLY | MPI.MODE_WRONLY | MPI.MODE_RDWR);
        ErrorClass.AMODE.require(
                Integer.bitCount(access) == 1 && (mode & ~ALL_MODES) == 0,
                "a mode has one of MODE_RDONLY, MODE_WRONLY and MODE_RDWR, and only flags for files");
        ErrorClass.AMODE.require(
                !has(MPI.MODE_RDONLY) || !has(MPI.MODE_CREATE | MPI.MODE_EXCL),
                "MODE_RDONLY goes with neither MODE_CREATE nor MODE_EXCL");
        ErrorClass.AMODE.require(
                !has(MPI.MODE_RDWR) || !has(MPI.MODE_SEQUENTIAL), "MODE_RDWR does not go with MODE_SEQUENTIAL");
    }
}
