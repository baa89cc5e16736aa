package io.rankwire.cuda.internal;

/**
 * Opens when a stream has done the work that it had when the gate was made. The processor asks, because a copy queue that
 * waited for it would hold up the copies of all other calls.
 */
public final class Gate implements AutoCloseable {
    private final Stager stager;
    private final long event;
    private boolean open;
    private boolean closed;

    public Gate(Stager stager, long stream) {
        this.stager = stager;
        event = stager.takeEvent();
        try {
            stager.context.run(CudaApi.EVENT_RECORD, event, stream);
        } catch (RuntimeException e) {
            stager.giveEvent(event);
            throw e;
        }
    }

    public boolean isOpen() {
        if (!open) open = stager.context.hasHappened(event);
        return open;
    }

    @Override
    public void close() {
        if (!closed) stager.giveEvent(event);
        closed = true;
    }
}
