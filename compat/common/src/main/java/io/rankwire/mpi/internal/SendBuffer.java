package io.rankwire.mpi.internal;

import io.rankwire.Request;
import io.rankwire.Span;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/** Buffered sends. Messages are copied to the heap, and the attached buffer only sets how much may be on its way. */
public final class SendBuffer {
    private record Sent(Request request, long bytes) {}

    /** The room that short messages have beyond the attached buffer. */
    private static final long SPARE_BYTES = 64 << 20;

    private final int unbufferedBytes;
    private final ReentrantLock lock = new ReentrantLock();
    private final Deque<Sent> sent = new ArrayDeque<>();
    private long capacity = -1;
    private long used;

    SendBuffer(int unbufferedBytes) {
        this.unbufferedBytes = unbufferedBytes;
    }

    /** Without {@code replace}, none may be attached yet. */
    public void attach(long bytes, boolean replace) {
        lock.lock();
        try {
            ErrorClass.BUFFER.require(replace || capacity < 0, "a buffer is attached already");
            capacity = bytes;
        } finally {
            lock.unlock();
        }
    }

    /** Waits until all messages have left. */
    public void detach() {
        lock.lock();
        try {
            capacity = -1;
            used = 0;
            List<Request> requests = sent.stream().map(Sent::request).toList();
            sent.clear();
            Request.awaitAll(requests);
        } finally {
            lock.unlock();
        }
    }

    void send(Span data, Function<Span, Request> start) {
        lock.lock();
        try {
            while (!sent.isEmpty() && sent.getFirst().request().isDone())
                used -= sent.removeFirst().bytes();
            long room = data.bytes() <= unbufferedBytes ? capacity + SPARE_BYTES : capacity;
            if (used + data.bytes() > room) {
                sent.removeIf(message -> message.request().isDone());
                used = sent.stream().mapToLong(Sent::bytes).sum();
            }
            if (used + data.bytes() > room) {
                throw ErrorClass.BUFFER.fault("a buffered send of " + data.bytes() + " bytes "
                        + (capacity < 0
                                ? "needs an attached buffer"
                                : "does not fit the " + Math.max(0, capacity - used)
                                        + " that are free in the attached buffer"));
            }
            sent.add(new Sent(start.apply(Memory.snapshot(data)), data.bytes()));
            used += data.bytes();
        } finally {
            lock.unlock();
        }
    }
}
