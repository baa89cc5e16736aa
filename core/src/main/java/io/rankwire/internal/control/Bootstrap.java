package io.rankwire.internal.control;

import java.util.List;

/** One rank's channel to whatever started the job. One thread calls {@link #exchange}; any may call the rest. */
public interface Bootstrap {
    int rank();

    int size();

    /** The key that all ranks of this job, and nobody else, know. */
    byte[] secret();

    /** The name of this rank's host, as the user knows it. */
    String hostName();

    /** Whether all ranks are on this machine, on virtual hosts or not, so that nothing may listen beyond loopback. */
    boolean singleMachine();

    /** Whether {@code jrun} started it, which has then warned of misspelt settings, and takes traces. */
    default boolean launched() {
        return false;
    }

    /**
     * Put, fence and get in one: every rank calls it the same number of times and gets all contributions, by rank.
     * Throws, naming the rank, when one is lost first.
     */
    List<byte[]> exchange(byte[] contribution);

    /** Starts delivering events, beginning with those that have happened already. */
    void listen(JobEvents events);

    /** Tells the launcher that this rank was failed by another's end, so that its own exit is not the first cause. */
    void blame(int culprit);

    /** Passes a {@code STALLED}, {@code TRACE} or {@code TOTALS} frame to whatever watches the job. */
    void tell(Frame.Kind kind, byte[] body);

    /**
     * Ends every rank of the job with this exit status. It returns only in a job that was joined by token, whose ranks get
     * {@link JobEvents#ended} instead.
     */
    void abort(int status, String reason);

    /** Leaves the job as a rank that has failed, and shows the cause. The process goes on. It may be repeated. */
    void fail(Throwable cause);

    /**
     * Leaves the job in good order. {@code note} is a {@link java.util.BitSet} with two bits for each rank, and each gets
     * at least its own two in {@link JobEvents#closed}.
     */
    void close(byte[] note);
}
