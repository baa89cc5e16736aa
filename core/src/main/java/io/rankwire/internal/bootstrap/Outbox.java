package io.rankwire.internal.bootstrap;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/** Sends frames in order on a thread of its own, so that one stopped receiver holds up nobody else. */
public final class Outbox {
    private static final Frame END = Frame.of(Frame.Kind.STOP, 0, 0);

    private final BlockingQueue<Frame> queue = new LinkedBlockingQueue<>();
    private final Thread thread;

    /** {@code atEnd} runs after the last frame. */
    @SuppressWarnings("ReferenceEquality")
    public Outbox(Consumer<Frame> sender, Runnable atEnd) {
        thread = Daemons.start("rankwire-outbox", () -> {
            try {
                for (Frame frame = queue.take(); frame != END; frame = queue.take()) sender.accept(frame);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            atEnd.run();
        });
    }

    public void send(Frame frame) {
        queue.add(frame);
    }

    /** Ends behind the frames that are queued. */
    public void finish() {
        queue.add(END);
    }

    /** Waits, after {@link #finish}, until the frames are out. */
    public void await(long timeoutMs) {
        Daemons.join(thread, timeoutMs);
    }
}
