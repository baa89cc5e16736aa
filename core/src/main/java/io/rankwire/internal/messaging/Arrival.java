package io.rankwire.internal.messaging;

import org.jspecify.annotations.Nullable;

/** A message that came before its receive: an eager one with its payload, or an announcement. Reused. */
final class Arrival {
    static final int BY_CONTEXT = Pattern.COUNT;

    /** Its place in the queue of each {@link Pattern}, and then in its context's. */
    @SuppressWarnings("unchecked")
    private final KeyedQueues.@Nullable Node<Arrival>[] nodes =
            (KeyedQueues.Node<Arrival>[]) new KeyedQueues.Node<?>[BY_CONTEXT + 1];

    final KeyedQueues.Node<Arrival> byId = new KeyedQueues.Node<>(this);

    long order;
    int source;
    long key;
    int label;
    long signature;
    long size;

    /** The payload of an eager message, in a pooled buffer. */
    long buffer;

    /** Whether the sender could not read all of an eager message. */
    boolean spoiled;

    /** What the one receive that may take it must show, after a probe has claimed it; or else 0. */
    int claim;

    /** Whether its sender wants it back after a failure, which is granted once this rank hears of that too. */
    boolean recalled;

    /** From an announcement; the id is 0 for an eager message. */
    long sendId;

    long remoteAddress;
    long remoteKey;
    boolean senderAway;

    KeyedQueues.Node<Arrival> node(int pattern) {
        KeyedQueues.Node<Arrival> node = nodes[pattern];
        if (node == null) nodes[pattern] = node = new KeyedQueues.Node<>(this);
        return node;
    }

    boolean isQueued(int pattern) {
        KeyedQueues.Node<Arrival> node = nodes[pattern];
        return node != null && node.isQueued();
    }
}
