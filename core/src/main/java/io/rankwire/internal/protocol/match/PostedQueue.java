package io.rankwire.internal.protocol.match;

import io.rankwire.internal.protocol.wire.Wire;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Unmatched receives, or unmatched probes. A message finds its own in constant time, however many there are.
 *
 * <p>A receive waits in the one queue of its own key and source. A message tries the front of the queue of each {@link
 * Pattern} that the program has used, and takes the receive that was posted first.
 *
 * <p>Most messages come in the order of their receives. So new receives stand in one plain line, and enter the queues
 * only when a message passes them by. Behind that line stand the {@link LightReceive}s, which join it when they are expanded.
 */
@SuppressWarnings("ReferenceEquality")
public final class PostedQueue {
    /** The source is a rank of the communicator. It and the tag may be {@link Transfer#ANY}. */
    public record Wish(Context context, int source, int tag) {}

    private final KeyedQueues<Receive> queues = new KeyedQueues<>();

    /** Each of these is younger than all in the {@link #queues}. */
    private final ArrayDeque<Receive> line = new ArrayDeque<>();

    /** Each of these is younger than all in the {@link #line}. */
    private final ArrayDeque<LightReceive> light = new ArrayDeque<>();

    /** The queued ones again, from the first time that a context asked for its own. */
    private @Nullable KeyedQueues<Receive> byContext;

    /** A bit for each pattern in use. */
    private int patterns = 1 << Pattern.EXACT;

    private long order;

    public boolean isEmpty() {
        return line.isEmpty() && queues.isEmpty() && light.isEmpty();
    }

    public void post(Receive receive) {
        expandAll();
        line.addLast(receive);
    }

    void post(LightReceive receive) {
        light.addLast(receive);
    }

    public boolean hasLight() {
        return !light.isEmpty();
    }

    /** The oldest light receive, of which there is one, if a new message belongs to it. It stays posted. */
    @Nullable
    LightReceive peekLight(long key, int source) {
        LightReceive first = light.getFirst();
        Context context = first.context();
        int member = first.source();
        int tag = first.tag();
        if (Wire.key(context.channel(), tag) != (tag == Transfer.ANY ? Wire.anyTag(key) : key)) return null;
        if (member != Transfer.ANY && context.rankOf(member) != source) return null;
        enqueueLine();
        return queues.isEmpty() || firstQueued(key, source, true) == null ? first : null;
    }

    void removeOldestLight() {
        light.removeFirst();
    }

    /** Gives each light receive its {@link Receive}. */
    public void expandAll() {
        for (; !light.isEmpty(); light.removeFirst())
            line.addLast(light.getFirst().expand());
    }

    /** Returns whether the receive was still unmatched. */
    public boolean withdraw(Receive receive) {
        if (line.peekLast() == receive) {
            line.removeLast();
            return true;
        }
        enqueueLine();
        if (!receive.node().isQueued()) return false;
        dequeue(receive);
        return true;
    }

    /** Takes the receive that a new message belongs to. */
    public @Nullable Receive take(long key, int source) {
        Receive receive = queues.isEmpty() ? null : firstQueued(key, source, true);
        if (receive != null) {
            dequeue(receive);
            return receive;
        }
        while ((receive = nextInLine()) != null && !fits(receive, key, source)) enqueue(receive);
        return receive;
    }

    /** The first that a message fits, which stays posted. Without {@code anyTag}, the first that names its tag. */
    public @Nullable Receive peek(long key, int source, boolean anyTag) {
        expandAll();
        enqueueLine();
        return firstQueued(key, source, anyTag);
    }

    public List<Receive> toList() {
        expandAll();
        return fullOnes();
    }

    /** What the program's receives ask for. It changes nothing, so it is safe to run out of memory in. */
    public Stream<Wish> wishes() {
        return Stream.concat(
                fullOnes().stream()
                        .filter(receive -> !receive.collective)
                        .map(receive -> new Wish(receive.context, receive.member(), receive.tag)),
                light.stream().map(receive -> new Wish(receive.context(), receive.source(), receive.tag())));
    }

    private List<Receive> fullOnes() {
        List<Receive> all = queues.toList();
        all.addAll(line);
        return all;
    }

    public List<Receive> of(Context context) {
        expandAll();
        enqueueLine();
        KeyedQueues<Receive> index = byContext;
        if (index == null) {
            byContext = index = new KeyedQueues<>();
            for (Receive receive : queues.toList()) index.add(receive.contextNode(), receive.context.id(), 0);
        }
        return index.toList(context.id(), 0);
    }

    private @Nullable Receive nextInLine() {
        if (!line.isEmpty()) return line.removeFirst();
        return light.isEmpty() ? null : light.removeFirst().expand();
    }

    private void enqueueLine() {
        while (!line.isEmpty()) enqueue(line.removeFirst());
    }

    private void enqueue(Receive receive) {
        receive.order = order++;
        patterns |= 1 << Pattern.of(receive);
        queues.add(receive.node(), receive.key(), receive.peer);
        if (byContext != null) byContext.add(receive.contextNode(), receive.context.id(), 0);
    }

    private void dequeue(Receive receive) {
        queues.remove(receive.node());
        if (byContext != null) byContext.remove(receive.contextNode());
    }

    private @Nullable Receive firstQueued(long key, int source, boolean anyTag) {
        Receive best = queues.first(key, source);
        if (patterns == 1 << Pattern.EXACT || Wire.isCollective(key)) return best;
        for (int pattern = 1; pattern < (anyTag ? Pattern.COUNT : Pattern.ANY_TAG); pattern++) {
            if ((patterns & 1 << pattern) == 0) continue;
            Receive other = queues.first(Pattern.keyIn(pattern, key), Pattern.sourceIn(pattern, source));
            if (other != null && (best == null || other.order < best.order)) best = other;
        }
        return best;
    }

    private static boolean fits(Receive receive, long key, int source) {
        return (receive.peer == Transfer.ANY || receive.peer == source)
                && receive.key() == (receive.takesAnyTag() ? Wire.anyTag(key) : key);
    }
}
