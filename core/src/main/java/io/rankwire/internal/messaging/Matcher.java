package io.rankwire.internal.messaging;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pairs receives with messages, in constant time however many are pending.
 *
 * <p>A receive has one of four <em>patterns</em>: exact, any source, any tag, or both. It waits in the one queue of its
 * own key, and a message tries the front of the four queues that fit it and takes the receive that was posted first.
 * An early message waits in all four, so a receive looks at just one. Patterns that the program has never used cost
 * nothing.
 *
 * <p>Most messages come in the order of their receives. So new receives stand in one plain line, and enter the queues
 * only when a message passes them by.
 */
final class Matcher {
    static final int PATTERNS = 4;

    private static final int ANY_SOURCE = 1;
    private static final int ANY_TAG = 2;

    private final KeyedQueues<Receive> posted = new KeyedQueues<>();

    /** Each of these is younger than all that are {@link #posted}. */
    private final ArrayDeque<Receive> line = new ArrayDeque<>();

    private final KeyedQueues<Arrival> early = new KeyedQueues<>();
    private final KeyedQueues<Arrival> announcements = new KeyedQueues<>();

    /** A bit for each pattern in use, besides the exact one. */
    private int wildcards;

    private long order;
    private int claims;

    void post(Receive receive) {
        line.addLast(receive);
    }

    /** Returns whether the receive was still unmatched. */
    boolean withdraw(Receive receive) {
        while (!line.isEmpty()) enqueue(line.removeFirst());
        if (!receive.node().isQueued()) return false;
        posted.remove(receive.node());
        return true;
    }

    /** Takes the receive that a new message belongs to. */
    @Nullable
    Receive takeReceive(long key, int source) {
        Receive receive = posted.isEmpty() ? null : takeQueued(key, source);
        if (receive != null) return receive;
        while ((receive = line.pollFirst()) != null && !fits(receive, key, source)) enqueue(receive);
        return receive;
    }

    private void enqueue(Receive receive) {
        receive.order = order++;
        posted.add(receive.node(), receive.key(), receive.peer);
    }

    private @Nullable Receive takeQueued(long key, int source) {
        Receive best = posted.first(key, source);
        if (wildcards != 0 && !isCollective(key)) {
            for (int pattern = 1; pattern < PATTERNS; pattern++) {
                Receive other = uses(pattern) ? posted.first(keyIn(pattern, key), sourceIn(pattern, source)) : null;
                if (other != null && (best == null || other.order < best.order)) best = other;
            }
        }
        if (best != null) posted.remove(best.node());
        return best;
    }

    void keep(Arrival arrival) {
        arrival.order = order++;
        if (arrival.sendId != 0) announcements.add(arrival.byId, arrival.sendId, arrival.source);
        for (int pattern = 0; pattern < PATTERNS; pattern++) {
            if (pattern == 0 || uses(pattern)) index(arrival, pattern);
        }
    }

    /** The message that a receive would get now, which stays queued. Every receive asks before it is posted. */
    @Nullable
    Arrival peekArrival(Receive receive) {
        int pattern = (receive.peer == Transfer.ANY ? ANY_SOURCE : 0) | (receive.tag == Transfer.ANY ? ANY_TAG : 0);
        if (pattern != 0 && !uses(pattern)) startUsing(pattern);
        return early.isEmpty() ? null : early.first(receive.key(), receive.peer);
    }

    /** The announcement with this id, if it is still unmatched. */
    @Nullable
    Arrival findAnnouncement(int source, long sendId) {
        return announcements.first(sendId, source);
    }

    void remove(Arrival arrival) {
        if (arrival.sendId != 0) announcements.remove(arrival.byId);
        leaveQueues(arrival);
    }

    /** Hides a message from all receives but one, which finds it under a negative tag of its own. */
    int claim(Arrival arrival) {
        leaveQueues(arrival);
        claims = (claims + 1) % Integer.MAX_VALUE;
        arrival.claim = Integer.MIN_VALUE + claims;
        early.add(arrival.node(0), Wire.key(Wire.channel(arrival.key), arrival.claim), arrival.source);
        return arrival.claim;
    }

    private void leaveQueues(Arrival arrival) {
        for (int pattern = 0; pattern < PATTERNS; pattern++) {
            if (arrival.isQueued(pattern)) early.remove(arrival.node(pattern));
        }
    }

    boolean hasArrivals() {
        return !early.isEmpty();
    }

    List<Receive> receives() {
        List<Receive> all = posted.toList();
        all.addAll(line);
        return all;
    }

    /** In the order of their coming. */
    List<Arrival> arrivals() {
        return early.toList().stream()
                .distinct()
                .sorted(Comparator.comparingLong(arrival -> arrival.order))
                .toList();
    }

    static boolean fits(Receive receive, long key, int source) {
        // A collective's tag is its number, which wraps round through the wildcard's.
        boolean anyTag = receive.tag == Transfer.ANY && !isCollective(key);
        return (receive.peer == Transfer.ANY || receive.peer == source)
                && receive.key() == (anyTag ? keyIn(ANY_TAG, key) : key);
    }

    private void startUsing(int pattern) {
        wildcards |= 1 << pattern;
        if (early.isEmpty()) return;
        for (Arrival arrival : arrivals()) index(arrival, pattern);
    }

    private void index(Arrival arrival, int pattern) {
        if (pattern != 0 && (isCollective(arrival.key) || arrival.claim != 0)) return;
        early.add(arrival.node(pattern), keyIn(pattern, arrival.key), sourceIn(pattern, arrival.source));
    }

    private boolean uses(int pattern) {
        return (wildcards & 1 << pattern) != 0;
    }

    private static boolean isCollective(long key) {
        return (Wire.channel(key) & Context.COLLECTIVE_CHANNEL) != 0;
    }

    private static long keyIn(int pattern, long key) {
        return (pattern & ANY_TAG) == 0 ? key : Wire.key(Wire.channel(key), Transfer.ANY);
    }

    private static int sourceIn(int pattern, int source) {
        return (pattern & ANY_SOURCE) == 0 ? source : Transfer.ANY;
    }
}
