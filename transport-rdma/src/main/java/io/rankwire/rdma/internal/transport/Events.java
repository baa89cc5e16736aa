package io.rankwire.rdma.internal.transport;

import io.rankwire.rdma.internal.verbs.AsyncEvent;
import io.rankwire.rdma.internal.verbs.Device;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.locks.LockSupport;

/** What a port's device has reported outside its completions, which is often the cause of a failed one. */
final class Events {
    /** An adapter takes microseconds. Soft-RoCE, on older kernels, never sends the event. */
    private static final long LAST_RECEIVE_NS = 20_000_000;

    private static final long PAUSE_NS = 20_000;

    private final Device device;
    private final Set<AsyncEvent.Type> ofPort = EnumSet.noneOf(AsyncEvent.Type.class);
    private final Map<Integer, AsyncEvent.Type> ofQueuePairs = new HashMap<>();
    /** The queue pairs that will take no more receives. */
    private final Set<Integer> quiet = new HashSet<>();

    private boolean down;

    Events(Device device) {
        this.device = device;
    }

    void read() {
        for (AsyncEvent event = device.nextEvent(); event != null; event = device.nextEvent()) {
            switch (event.type()) {
                case COMM_EST, SQ_DRAINED, PATH_MIG, SRQ_LIMIT_REACHED -> {}
                case QP_LAST_WQE_REACHED -> quiet.add(event.queuePair());
                case QP_FATAL, QP_REQ_ERR, QP_ACCESS_ERR, PATH_MIG_ERR ->
                    ofQueuePairs.put(event.queuePair(), event.type());
                default -> ofPort.add(event.type());
            }
            if (event.type() == AsyncEvent.Type.PORT_ERR || event.type() == AsyncEvent.Type.PORT_ACTIVE)
                down = event.type() == AsyncEvent.Type.PORT_ERR;
        }
    }

    boolean isPortDown() {
        return down;
    }

    /** Whether nothing on the port will complete any more, not even with an error. */
    boolean isFatal() {
        return ofPort.contains(AsyncEvent.Type.DEVICE_FATAL)
                || ofPort.contains(AsyncEvent.Type.CQ_ERR)
                || ofPort.contains(AsyncEvent.Type.SRQ_ERR);
    }

    /** To follow an error's text: the events of the port and of one queue pair, or nothing. */
    String describe(int queuePair) {
        read();
        var text = new StringJoiner(", ", "; the adapter reported ", "").setEmptyValue("");
        for (AsyncEvent.Type type : ofPort) text.add(type.describe());
        AsyncEvent.Type own = ofQueuePairs.get(queuePair);
        if (own != null) text.add(own.describe());
        return text.toString();
    }

    /** Waits until a queue pair that is in error has completed all the receives that it took, and then forgets it. */
    void awaitLastReceive(int queuePair) {
        long startNs = System.nanoTime();
        for (read(); !quiet.remove(queuePair) && !isFatal() && System.nanoTime() - startNs < LAST_RECEIVE_NS; read())
            LockSupport.parkNanos(PAUSE_NS);
        ofQueuePairs.remove(queuePair);
    }
}
