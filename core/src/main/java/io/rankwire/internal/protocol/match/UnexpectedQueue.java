package io.rankwire.internal.protocol.match;

import io.rankwire.internal.protocol.wire.Wire;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Messages that came before their receives. A receive finds its own in constant time, however many there are.
 *
 * <p>A message waits in the queue of each {@link Pattern} that the program has used, so a receive looks at just one.
 */
public final class UnexpectedQueue {
    private final KeyedQueues<Unexpected> queues = new KeyedQueues<>();
    private final KeyedQueues<Unexpected> requests = new KeyedQueues<>();

    /** All of them again, from the first time that a context asked for its own. */
    private @Nullable KeyedQueues<Unexpected> byContext;

    /** A bit for each pattern in use. */
    private int patterns = 1 << Pattern.EXACT;

    private long order;
    private int claims;

    public boolean isEmpty() {
        return queues.isEmpty();
    }

    void add(Unexpected message) {
        message.order = order++;
        if (message.sendId != 0) requests.add(message.byId, message.sendId, message.source);
        if (byContext != null) indexByContext(byContext, message);
        for (int pattern = 0; pattern < Pattern.COUNT; pattern++) {
            if (uses(pattern)) index(message, pattern);
        }
    }

    /** The message that a receive would get now, which stays queued. */
    public @Nullable Unexpected peek(Receive receive) {
        return queues.isEmpty() ? null : peek(Pattern.of(receive), receive.key(), receive.peer);
    }

    public @Nullable Unexpected peek(LightReceive receive) {
        if (queues.isEmpty()) return null;
        Context context = receive.context();
        boolean anySource = receive.source() == Transfer.ANY;
        return peek(
                Pattern.of(anySource, receive.tag() == Transfer.ANY),
                Wire.key(context.channel(), receive.tag()),
                anySource ? Transfer.ANY : context.rankOf(receive.source()));
    }

    private @Nullable Unexpected peek(int pattern, long key, int source) {
        if (!uses(pattern)) {
            patterns |= 1 << pattern;
            for (Unexpected message : toList()) index(message, pattern);
        }
        return queues.first(key, source);
    }

    /** The request to send with this id, if it is still unmatched. */
    public @Nullable Unexpected findRequest(int source, long sendId) {
        return requests.first(sendId, source);
    }

    public void remove(Unexpected message) {
        if (message.sendId != 0) requests.remove(message.byId);
        if (byContext != null) byContext.remove(message.node(Unexpected.BY_CONTEXT));
        leaveQueues(message);
    }

    /** Hides a message from all receives but one, which finds it under a negative tag of its own. */
    public int claim(Unexpected message) {
        leaveQueues(message);
        claims = (claims + 1) % Integer.MAX_VALUE;
        message.claim = Integer.MIN_VALUE + claims;
        queues.add(message.node(Pattern.EXACT), Wire.key(Wire.channel(message.key), message.claim), message.source);
        return message.claim;
    }

    /** In the order of their coming. */
    public List<Unexpected> toList() {
        return queues.toList().stream()
                .distinct()
                .sorted(Comparator.comparingLong(message -> message.order))
                .toList();
    }

    /** In the order of their coming. */
    public List<Unexpected> of(Context context) {
        if (isEmpty()) return List.of();
        KeyedQueues<Unexpected> index = byContext;
        if (index == null) {
            byContext = index = new KeyedQueues<>();
            for (Unexpected message : toList()) indexByContext(index, message);
        }
        return index.toList(context.id(), 0);
    }

    private void leaveQueues(Unexpected message) {
        for (int pattern = 0; pattern < Pattern.COUNT; pattern++) {
            if (message.isQueued(pattern)) queues.remove(message.node(pattern));
        }
    }

    private void index(Unexpected message, int pattern) {
        if (pattern != Pattern.EXACT && (Wire.isCollective(message.key) || message.claim != 0)) return;
        queues.add(
                message.node(pattern), Pattern.keyIn(pattern, message.key), Pattern.sourceIn(pattern, message.source));
    }

    private static void indexByContext(KeyedQueues<Unexpected> index, Unexpected message) {
        index.add(message.node(Unexpected.BY_CONTEXT), Context.idOf(Wire.channel(message.key)), 0);
    }

    private boolean uses(int pattern) {
        return (patterns & 1 << pattern) != 0;
    }
}
