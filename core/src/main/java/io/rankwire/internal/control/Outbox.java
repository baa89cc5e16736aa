package io.rankwire.internal.control;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/** Sends frames in order on a thread of its own, so that one stopped receiver holds up nobody else. */
public final class Outbox {
    private static final Frame END = Frame.of(Frame.Kind.STOP, 0, 0);

    private final BlockingQueue<Frame> queue = new LinkedBlockingQueue<>();

    private final Consumer<Frame> enqueue = queue::add;

    /** {@code sender} is called again after an {@link OutOfMemoryError}. {@code atEnd} runs after the last frame. */
    public Outbox(Consumer<Frame> sender, Runnable atEnd) {
        Daemons.start("rankwire-outbox", () -> {
            try {
                sendAll(sender);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } finally {
                atEnd.run();
            }
        });
    }

    /** Waits only while the heap is full. */
    public void send(Frame frame) {
        Shortage.persist(enqueue, frame);
    }

    /** Ends behind the frames that are queued. */
    public void finish() {
        send(END);
    }

    @SuppressWarnings("ReferenceEquality")
    private void sendAll(Consumer<Frame> sender) throws InterruptedException {
        for (Frame frame = take(); frame != END; frame = take()) Shortage.persist(sender, frame);
    }

    private Frame take() throws InterruptedException {
        for (int attempt = 0; ; attempt++) {
            try {
                return queue.take();
            } catch (OutOfMemoryError e) {
                Shortage.pause(e, attempt);
            }
        }
    }
}
