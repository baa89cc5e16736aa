package io.rankwire.internal.protocol.match;

import io.rankwire.internal.progress.Awaited;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.protocol.wire.Wire;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The message space of one communicator on one rank.
 *
 * <p>Each member picks its own id for it, never used before, and messages carry the receiver's. So making communicators
 * needs no agreement on a free id, even from several threads at once. An id gives two channels: one for users' messages
 * and one for collectives.
 */
public final class Context implements Awaited.Group {
    /** The layer above, which hears of what concerns the communicator as a whole. */
    public interface Listener {
        /** A member sent a notice. The payload is valid during the call. */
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

    public @Nullable Listener listener;

    /** Gets the notices that come soon after the close, for the sake of other members. */
    public @Nullable Listener listenerAfterClose;

    /** What fails every operation from now on. */
    public @Nullable Failure failure;

    /** Deaths that no wildcard receive has heard of. */
    public final Deque<Failure> untoldDeaths = new ArrayDeque<>(0);

    /** The members that are gone. */
    private final BitSet departed = new BitSet(0);

    private int departures;

    private @Nullable Failure firstDeath;

    public @Nullable Failure lastDeparture;

    /** Whether a timer will fail the wildcard receives that have no sender left. */
    public boolean lonelinessTimed;

    /** Whether a poll for a wildcard has missed with no sender left, and when the first one did. */
    public boolean polledAlone;

    public long polledAloneNs;

    public boolean closed;

    /** How many pending receives have yet to post their second half. A close waits for them. */
    public int holds;

    public boolean closeDeferred;
    public boolean collectivesFailed;
    public int collectivesFailedFrom;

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

    public boolean hasDeparted(int member) {
        return departed.get(member);
    }

    public boolean hasDepartures() {
        return departures > 0;
    }

    /** Whether all other members are gone. */
    public boolean isAlone() {
        return departures >= size() - 1;
    }

    /** Notes that a member has died or closed its job. */
    public void departed(int member, Failure cause) {
        departed.set(member);
        departures++;
        lastDeparture = cause;
        if (cause.kind() == Failure.Kind.DIED && firstDeath == null) firstDeath = cause;
    }

    public void addMember(Awaited awaited, int member) {
        awaited.rank(ranks[member]);
        // After a death, any survivor is likely to revoke the communicator, which ends all waits on it.
        if (firstDeath != null) awaited.bystanders(this);
        if (departed.get(member)) awaited.anything();
    }

    /** Any member that is still there, this one included. */
    @Override
    public void addAnyMember(Awaited awaited) {
        for (int member = departed.nextClearBit(0); member < size(); member = departed.nextClearBit(member + 1)) {
            addMember(awaited, member);
        }
        if (lonelinessTimed) awaited.anything();
    }

    /** Whether a message with this key can never be received, because of a failure. */
    public boolean hasFailed(long key) {
        return failure != null
                || (Wire.isCollective(key) && collectivesFailed && Wire.tag(key) - collectivesFailedFrom >= 0);
    }

    public int id() {
        return id;
    }

    public int idAt(int member) {
        return ids[member];
    }

    public int channel() {
        return id << 1;
    }

    public int channelAt(int member) {
        return ids[member] << 1;
    }

    public static int idOf(int channel) {
        return channel >>> 1;
    }
}
