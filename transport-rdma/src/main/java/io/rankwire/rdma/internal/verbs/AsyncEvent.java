package io.rankwire.rdma.internal.verbs;

/**
 * What a device reports outside any completion queue.
 *
 * @param queuePair the number of the one that it is about, or {@link #NO_QUEUE_PAIR}
 */
public record AsyncEvent(Type type, int queuePair) {
    public static final int NO_QUEUE_PAIR = -1;

    /** The events of verbs, in its order and with its names. */
    public enum Type {
        CQ_ERR,
        QP_FATAL,
        QP_REQ_ERR,
        QP_ACCESS_ERR,
        COMM_EST,
        SQ_DRAINED,
        PATH_MIG,
        PATH_MIG_ERR,
        DEVICE_FATAL,
        PORT_ACTIVE,
        PORT_ERR,
        LID_CHANGE,
        PKEY_CHANGE,
        SM_CHANGE,
        SRQ_ERR,
        SRQ_LIMIT_REACHED,
        QP_LAST_WQE_REACHED,
        CLIENT_REREGISTER,
        GID_CHANGE;

        public boolean isOfQueuePair() {
            return (compareTo(QP_FATAL) >= 0 && compareTo(PATH_MIG_ERR) <= 0) || this == QP_LAST_WQE_REACHED;
        }

        public boolean isOfPort() {
            return (compareTo(PORT_ACTIVE) >= 0 && compareTo(SM_CHANGE) <= 0) || compareTo(CLIENT_REREGISTER) >= 0;
        }

        public String describe() {
            return "IBV_EVENT_" + name()
                    + switch (this) {
                        case PORT_ERR -> " (the port went down; check its cable and its switch)";
                        case DEVICE_FATAL -> " (the adapter has failed; see the kernel's log)";
                        case LID_CHANGE, GID_CHANGE, PKEY_CHANGE ->
                            " (the port's addresses or partitions were changed)";
                        default -> "";
                    };
        }
    }
}
