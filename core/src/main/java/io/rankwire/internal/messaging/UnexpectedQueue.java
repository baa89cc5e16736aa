package io.rankwire.internal.messaging;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Messages that came before their receives. A receive finds its own in constant time, however many there are.
 *
 * <p>A message waits in the queue of each {@link Pattern} that the program has used, so a receive looks at just one.
 */
final class UnexpectedQueue {
    private final KeyedQueues<Arrival> queues = new KeyedQueues<>();
    private final KeyedQueues<Arrival> announcements = new KeyedQueues<>();

    /** All of them again, from the first time that a context asked for its own. */
    private @Nullable KeyedQueues<Arrival> byContext;

    /** A bit for each pattern in use. */
    private int patterns = 1 << Pattern.EXACT;

    private long order;
    private int claims;

    boolean isEmpty() {
        return queues.isEmpty();
    }

    void add(Arrival arrival) {
        arrival.order = order++;
        if (arrival.sendId != 0) announcements.add(arrival.byId, arrival.sendId, arrival.source);
        if (byContext != null) indexByContext(byContext, arrival);
        for (int pattern = 0; pattern < Pattern.COUNT; pattern++) {
            if (uses(pattern)) index(arrival, pattern);
        }
    }

    /** The message that a receive would get now, which stays queued. */
    @Nullable
    Arrival peek(Receive receive) {
        if (queues.isEmpty()) return null;
        int pattern = Pattern.of(receive);
        if (!uses(pattern)) {
            patterns |= 1 << pattern;
            for (Arrival arrival : toList()) index(arrival, pattern);
        }
        return queues.first(receive.key(), receive.peer);
    }

    /** The announcement with this id, if it is still unmatched. */
    @Nullable
    Arrival findAnnouncement(int source, long sendId) {
        return announcements.first(sendId, source);
    }

    void remove(Arrival arrival) {
        if (arrival.sendId != 0) announcements.remove(arrival.byId);
        if (byContext != null) byContext.remove(arrival.node(Arrival.BY_CONTEXT));
        leaveQueues(arrival);
    }

    /** Hides a message from all receives but one, which finds it under a negative tag of its own. */
    int claim(Arrival arrival) {
        leaveQueues(arrival);
        claims = (claims + 1) % Integer.MAX_VALUE;
        arrival.claim = Integer.MIN_VALUE + claims;
        queues.add(arrival.node(Pattern.EXACT), Wire.key(Wire.channel(arrival.key), arrival.claim), arrival.source);
        return arrival.claim;
    }

    /** In the order of their coming. */
    List<Arrival> toList() {
        return queues.toList().stream()
                .distinct()
                .sorted(Comparator.comparingLong(arrival -> arrival.order))
                .toList();
    }

    /** In the order of their coming. */
    List<Arrival> of(Context context) {
        if (isEmpty()) return List.of();
        KeyedQueues<Arrival> index = byContext;
        if (index == null) {
            byContext = index = new KeyedQueues<>();
            for (Arrival arrival : toList()) indexByContext(index, arrival);
        }
        return index.toList(context.id(), 0);
    }

    private void leaveQueues(Arrival arrival) {
        for (int pattern = 0; pattern < Pattern.COUNT; pattern++) {
            if (arrival.isQueued(pattern)) queues.remove(arrival.node(pattern));
        }
    }

    private void index(Arrival arrival, int pattern) {
        if (pattern != Pattern.EXACT && (Wire.isCollective(arrival.key) || arrival.claim != 0)) return;
        queues.add(
                arrival.node(pattern), Pattern.keyIn(pattern, arrival.key), Pattern.sourceIn(pattern, arrival.source));
    }

    private static void indexByContext(KeyedQueues<Arrival> index, Arrival arrival) {
        index.add(arrival.node(Arrival.BY_CONTEXT), Context.idOf(Wire.channel(arrival.key)), 0);
    }

    private boolean uses(int pattern) {
        return (patterns & 1 << pattern) != 0;
    }
}
