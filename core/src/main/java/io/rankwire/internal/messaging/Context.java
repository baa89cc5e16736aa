package io.rankwire.internal.messaging;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The message space of one communicator on one rank.
 *
 * <p>Each member picks its own id for it, never used before, and messages carry the receiver's. So making communicators
 * needs no agreement on a free id, even from several threads at once. An id gives two channels: one for users' messages
 * and one for collectives.
 */
public final class Context {
    static final int COLLECTIVE_CHANNEL = 1;

    /** The layer above, which hears of what concerns the communicator as a whole. */
    public interface Listener {
        /** A member sent {@link Engine#notify}. The payload is valid during the call. */
        default void onNotice(int member, long word, long address, int bytes) {}

        /** This rank is closing its job. */
        default void onJobClosing() {}

        /** A member has died or closed its job, and all that it sent has been delivered. */
        default void onDeparture(Failure cause) {}

        /** Adds the ranks that its unfinished work waits for. */
        default void addAwaited(Awaited awaited) {}
    }

    private final int id;
    private final String name;
    private final int[] ranks;
    private final int[] ids;

    /** Rank in the upper half, member in the lower, ascending. */
    private final long[] membersByRank;

    @Nullable
    Listener listener;

    /** What fails every operation from now on. */
    @Nullable
    Failure failure;

    /** Deaths that no wildcard receive has heard of. */
    final Deque<Failure> untoldDeaths = new ArrayDeque<>(0);

    int departed;

    @Nullable
    Failure firstDeath;

    @Nullable
    Failure lastDeparture;

    /** Whether a timer will fail the wildcard receives that have no sender left. */
    boolean lonelinessTimed;

    /** Whether a poll for a wildcard has missed with no sender left, and when the first one did. */
    boolean polledAlone;

    long polledAloneNs;

    boolean closed;
    boolean collectivesFailed;
    int collectivesFailedFrom;

    /**
     * Describes a communicator.
     *
     * @param self this rank's place in it
     * @param ranks of the job, by member
     * @param ids from each member's {@link Contexts#reserve()}
     */
    public Context(String name, int self, int[] ranks, int[] ids) {
        this.id = ids[self];
        this.name = name;
        this.ranks = ranks;
        this.ids = ids;
        membersByRank = new long[ranks.length];
        for (int member = 0; member < ranks.length; member++)
            membersByRank[member] = (long) ranks[member] << 32 | member;
        Arrays.sort(membersByRank);
    }

    public String name() {
        return name;
    }

    public int size() {
        return ranks.length;
    }

    public int rankOf(int member) {
        return ranks[member];
    }

    /** A rank's place in the communicator, or -1. */
    public int memberOf(int rank) {
        if (rank < ranks.length && ranks[rank] == rank) return rank;
        int found = Arrays.binarySearch(membersByRank, (long) rank << 32);
        int index = found >= 0 ? found : -found - 1;
        return index < ranks.length && membersByRank[index] >>> 32 == rank ? (int) membersByRank[index] : -1;
    }

    public @Nullable Failure failure() {
        return failure;
    }

    public @Nullable Failure firstDeath() {
        return firstDeath;
    }

    public boolean hasDepartures() {
        return departed > 0;
    }

    /** Whether a message with this key can never be received, because of a failure. */
    boolean hasFailed(long key) {
        return failure != null
                || (Wire.isCollective(key) && collectivesFailed && Wire.tag(key) - collectivesFailedFrom >= 0);
    }

    int id() {
        return id;
    }

    public int idAt(int member) {
        return ids[member];
    }

    int channel() {
        return id << 1;
    }

    int channelAt(int member) {
        return ids[member] << 1;
    }

    static int idOf(int channel) {
        return channel >>> 1;
    }
}
