package io.rankwire.internal.control;

import io.rankwire.RankwireException;
import io.rankwire.internal.settings.Settings;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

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
     * Throws, naming the rank, when one is lost first. The first throws {@link JobUnderWay} in a process that comes late.
     */
    List<byte[]> exchange(byte[] contribution);

    /** Starts delivering events, beginning with those that have happened already. */
    void listen(JobEvents events);

    /** Tells the launcher that this rank was failed by another's end, so that its own exit is not the first cause. */
    void blame(int culprit);

    /** Passes a {@code STALLED} or {@code TRACE} frame to whatever watches the job. */
    void tell(Frame.Kind kind, byte[] body);

    /** Passes on totals, which replace the earlier ones of their series. */
    default void tellTotals(int series, byte[] body) {}

    /**
     * Ends every rank of the job with this exit status. It returns only in a job that was joined by token, whose ranks get
     * {@link JobEvents#ended} instead.
     */
    void abort(int status, String reason);

    /** Leaves the job as a rank that has failed, and shows the cause. The process goes on. It may be repeated. */
    void fail(Throwable cause);

    /**
     * Leaves the job in good order. {@code note} is a {@link java.util.BitSet} with two bits for each rank, and each gets
     * at least its own two in {@link JobEvents#closed}. All get the {@code decisions} whole.
     */
    void close(byte[] note, byte[] decisions);

    /** For a rank that has taken part in no agreement. */
    default void close(byte[] note) {
        close(note, new byte[0]);
    }

    /** Says that the exchanges are over. All ranks call it together, and can then outlive their coordinator. */
    default void joined() {}

    /** A new line to the job's lobby, or under {@code jrun} the only one. */
    default LobbyLine lobby() {
        return new Lobby(Lobby.Keeper.PASSIVE).line();
    }

    default Venue venue(Settings settings) {
        return Venue.of(settings, hostName());
    }

    /** Does what an abort does to the other ranks, for one that this rank has heard of in a meeting. */
    default void obey(Frame abort) {
        abort(abort.value(), abort.text());
    }

    /** Passes an abort on to the ranks of a meeting, and returns once it has. */
    default void spread(Frame abort) {}

    /** Leaves a meeting as the end of the process would. */
    default void hangUp() {}

    /** Has {@code jrun} start programs that connect to a port. */
    default Spawn spawn(String port, List<List<String>> programs) {
        throw new RankwireException(
                "only jrun can start processes; start the other job yourself, and have it connect to a port");
    }

    /** Programs that {@code jrun} was asked to start. {@code failure} gives the reason once they have ended, and else null. */
    record Spawn(Supplier<@Nullable String> failure, Runnable cancellation) {}
}
