package io.rankwire.rdma.internal.verbs;

/** One end of a connection, or a datagram socket. Its states come in the order of these methods. */
public interface QueuePair extends AutoCloseable {
    /** A datagram lands this far into its buffer, behind the room for a routing header. */
    int DATAGRAM_OFFSET = 40;

    /** The retry count that never runs out, for a peer that has no receive posted. */
    int WAIT_FOR_RECEIVES = 7;

    /** The transport service. */
    enum Type {
        RELIABLE,
        DATAGRAM
    }

    int number();

    /** The longest send that may be {@link WorkRequest#inline}. */
    int inlineBytes();

    void toInit();

    /** A datagram queue pair has no peer, and ignores the arguments. Sequence numbers have 24 bits. */
    void toReadyToReceive(Path path, int peerNumber, int peerSequence);

    /** {@code receiveRetries} is how often a send is repeated that found no receive. */
    void toReadyToSend(int sequence, int receiveRetries);

    /**
     * From any state. Unfinished requests complete as {@link CompletionStatus#WR_FLUSH_ERR}. So may receives that it has taken,
     * until {@link AsyncEvent.Type#QP_LAST_WQE_REACHED}.
     */
    void toError();

    /** A request holds its place in the queue until its completion, or a later one's, has been polled. */
    void post(WorkRequest request);

    /** On return the device touches no more memory for it. Completions that were not yet polled may be lost. */
    @Override
    void close();
}
