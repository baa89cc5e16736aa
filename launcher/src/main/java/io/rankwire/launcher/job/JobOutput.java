package io.rankwire.launcher.job;

import io.rankwire.internal.control.Daemons;
import io.rankwire.launcher.LaunchException;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Where the ranks' output and {@code jrun}'s messages go. Thread-safe; a slow reader slows the ranks that print. */
public final class JobOutput {
    private static final long TICK_MS = 20;

    private final Stream out;
    private final Stream err;
    private final @Nullable Path folder;
    private volatile @Nullable IOException failure;

    /** With a {@code folder}, each rank's output goes to files of its own there, which are emptied now. */
    public JobOutput(int size, boolean tagged, @Nullable Path folder) {
        this.folder = folder;
        out = new Stream(FileDescriptor.out, tagged);
        err = new Stream(FileDescriptor.err, tagged);
        if (folder == null) return;
        try {
            Files.createDirectories(folder);
            for (int rank = 0; rank < size; rank++) {
                for (int descriptor = 1; descriptor <= 2; descriptor++)
                    Files.write(file(folder, rank, descriptor), new byte[0]);
            }
        } catch (IOException e) {
            throw LaunchException.usage("cannot write to --output-dir " + folder + ": " + e);
        }
    }

    void write(int rank, int descriptor, byte[] bytes) {
        if (folder == null) {
            (descriptor == 1 ? out : err).write(rank, bytes);
            return;
        }
        try {
            Files.write(file(folder, rank, descriptor), bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            failure = e;
        }
    }

    /** A rank will print no more. */
    void end(int rank) {
        out.end(rank);
        err.end(rank);
    }

    /** A rank will print again, from a new process. */
    void resume(int rank) {
        out.resume(rank);
        err.resume(rank);
    }

    /** Keeps a failed rank's last words in its file too. */
    void record(int rank, String text) {
        if (folder != null) write(rank, 2, text.getBytes(StandardCharsets.UTF_8));
    }

    void say(String lines) {
        err.write(LineMerger.LAUNCHER, (lines.stripTrailing() + "\n").getBytes(StandardCharsets.UTF_8));
    }

    /** Why output is being lost, if it is. */
    @Nullable
    IOException failure() {
        return failure;
    }

    private static Path file(Path folder, int rank, int descriptor) {
        return folder.resolve("rank-" + rank + (descriptor == 1 ? ".out" : ".err"));
    }

    private final class Stream {
        private final LineMerger merger;
        private boolean broken;

        Stream(FileDescriptor descriptor, boolean tagged) {
            merger = new LineMerger(new BufferedOutputStream(new FileOutputStream(descriptor), 1 << 16), tagged);
            Daemons.start("jrun-lines", this::tickForEver);
        }

        synchronized void write(int rank, byte[] bytes) {
            try {
                if (!broken) merger.write(rank, bytes, System.nanoTime());
                if (merger.isHolding()) notifyAll();
            } catch (IOException e) {
                fail(e);
            }
        }

        synchronized void end(int rank) {
            try {
                if (!broken) merger.end(rank, System.nanoTime());
            } catch (IOException e) {
                fail(e);
            }
        }

        synchronized void resume(int rank) {
            merger.resume(rank);
        }

        private synchronized void tickForEver() {
            try {
                while (!broken) {
                    merger.tick(System.nanoTime());
                    wait(merger.isHolding() ? TICK_MS : 0);
                }
            } catch (IOException e) {
                fail(e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }

        private void fail(IOException e) {
            broken = true;
            failure = e;
        }
    }
}
