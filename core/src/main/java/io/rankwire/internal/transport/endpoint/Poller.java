package io.rankwire.internal.transport.endpoint;

import io.rankwire.spi.FrameSink;
import io.rankwire.spi.Transport;
import java.util.Arrays;
import java.util.List;

/** Treats a rank's transports as one. */
@SuppressWarnings("NullAway.Init") // deliverTo() sets the sink.
public final class Poller {
    /** Polling a socket takes a system call, which would slow shared memory if every pass made it. */
    private static final int SLOW_EVERY = 16;

    /** The quickest first. */
    private Transport[] transports;

    private FrameSink sink;
    private boolean closed;
    private int untilSlow;

    Poller(List<Transport> transports) {
        this.transports = transports.toArray(new Transport[0]);
    }

    /** Call it before the first poll. */
    public void deliverTo(FrameSink frames) {
        sink = frames;
    }

    public boolean isClosed() {
        return closed;
    }

    void add(Transport transport) {
        transports = Arrays.copyOf(transports, transports.length + 1);
        transports[transports.length - 1] = transport;
    }

    public int poll(boolean all) {
        Transport[] current = transports;
        if (current.length == 0) return 0;
        int work = current[0].poll(sink);
        if (current.length == 1 || !(all || --untilSlow <= 0)) return work;
        int slowWork = 0;
        for (int i = 1; i < current.length; i++) slowWork += current[i].poll(sink);
        untilSlow = slowWork > 0 ? 0 : SLOW_EVERY;
        return work + slowWork;
    }

    public boolean needsPoll() {
        for (Transport transport : transports) {
            if (transport.needsPoll()) return true;
        }
        return false;
    }

    public boolean drained() {
        for (Transport transport : transports) {
            if (!transport.drained()) return false;
        }
        return true;
    }

    public long arm() {
        long limitNs = Transport.UNTIL_WOKEN;
        for (Transport transport : transports) limitNs = Math.min(limitNs, transport.arm());
        return limitNs;
    }

    public void disarm() {
        for (Transport transport : transports) transport.disarm();
    }

    public void disconnect(int peer) {
        for (Transport transport : transports) transport.disconnect(peer);
    }

    public void close() {
        closed = true;
        Transport[] closing = transports;
        transports = new Transport[0];
        for (Transport transport : closing) transport.close();
    }
}
