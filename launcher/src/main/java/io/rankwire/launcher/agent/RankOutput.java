package io.rankwire.launcher.agent;

import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.Frame;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Passes on a rank's standard output and error.
 *
 * <p>What a JVM prints before it reaches the program is held for a moment. If the JVM then fails, all ranks have
 * printed the same, and it is shown once.
 */
final class RankOutput {
    private static final int CHUNK_BYTES = 64 << 10;
    private static final long HOLD_MS = 2_000;
    private static final long QUIET_NS = 1_000_000_000;

    private final int rank;
    private final Consumer<Frame> launcher;
    private final List<Pump> pumps;
    private final List<Frame> held = new ArrayList<>();
    private int heldBytes;
    private volatile boolean holding;

    RankOutput(int rank, Process process, boolean hold, Consumer<Frame> launcher) {
        this.rank = rank;
        this.launcher = launcher;
        this.holding = hold;
        pumps = List.of(new Pump(process.getInputStream(), 1), new Pump(process.getErrorStream(), 2));
    }

    void release() {
        if (!holding) return;
        synchronized (this) {
            held.forEach(launcher);
            held.clear();
            holding = false;
        }
    }

    /** Waits for the rest of an ended rank's output. Returns what was held, if the rank failed. */
    byte[] finish(boolean failed) {
        for (Pump pump : pumps) pump.await();
        if (!failed) release();
        synchronized (this) {
            var text = new ByteArrayOutputStream();
            for (Frame frame : held) text.writeBytes(frame.body());
            held.clear();
            return text.toByteArray();
        }
    }

    private void deliver(Frame frame) {
        if (!holding || !hold(frame)) launcher.accept(frame);
    }

    private synchronized boolean hold(Frame frame) {
        heldBytes += frame.body().length;
        if (heldBytes > CHUNK_BYTES) release();
        if (!holding) return false;
        if (held.isEmpty()) {
            Daemons.start("jrun-early-output", () -> {
                if (Daemons.sleep(HOLD_MS)) release();
            });
        }
        return held.add(frame);
    }

    private final class Pump {
        private final Thread thread;
        private volatile boolean delivering;
        private volatile long activeNs = System.nanoTime();

        Pump(InputStream in, int descriptor) {
            thread = Daemons.start("jrun-output", () -> run(in, descriptor));
        }

        /** A daemon that the rank started may keep the pipe open for ever, so a quiet pipe counts as ended. */
        void await() {
            activeNs = System.nanoTime();
            do {
                Daemons.join(thread, 50);
            } while (thread.isAlive() && (delivering || System.nanoTime() - activeNs < QUIET_NS));
        }

        private void run(InputStream in, int descriptor) {
            byte[] buffer = new byte[CHUNK_BYTES];
            try (in) {
                for (int bytes = in.read(buffer); bytes >= 0; bytes = in.read(buffer)) {
                    delivering = true;
                    deliver(new Frame(Frame.Kind.OUTPUT, rank, descriptor, Arrays.copyOf(buffer, bytes)));
                    activeNs = System.nanoTime();
                    delivering = false;
                }
            } catch (IOException closed) {
                // The JDK closes the pipe when the process ends, after it has drained it.
            }
        }
    }
}
