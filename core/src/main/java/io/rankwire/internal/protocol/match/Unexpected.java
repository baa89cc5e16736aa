package io.rankwire.internal.protocol.match;

import org.jspecify.annotations.Nullable;

/** A message that came before its receive: an eager one with its payload, or a request to send. Reused. */
public final class Unexpected {
    static final int BY_CONTEXT = Pattern.COUNT;

    /** Its place in the queue of each {@link Pattern}, and then in its context's. */
    @SuppressWarnings("unchecked")
    private final KeyedQueues.@Nullable Node<Unexpected>[] nodes =
            (KeyedQueues.Node<Unexpected>[]) new KeyedQueues.Node<?>[BY_CONTEXT + 1];

    final KeyedQueues.Node<Unexpected> byId = new KeyedQueues.Node<>(this);

    long order;
    public int source;
    public long key;
    public int label;
    public long signature;
    public long size;

    /** As {@link Transfer#envelope}. */
    public long envelope;

    /** The payload of an eager message, in a pooled buffer. */
    public long buffer;

    /** Whether the sender could not read all of an eager message. */
    public boolean unreadable;

    /** What the one receive that may take it must show, after a probe has claimed it; or else 0. */
    public int claim;

    /** Whether its sender wants it back after a failure, which is granted once this rank hears of that too. */
    public boolean recalled;

    /** From a request to send; the id is 0 for an eager message. */
    public long sendId;

    public long remoteAddress;
    public long remoteKey;
    public boolean senderAway;

    KeyedQueues.Node<Unexpected> node(int pattern) {
        KeyedQueues.Node<Unexpected> node = nodes[pattern];
        if (node == null) nodes[pattern] = node = new KeyedQueues.Node<>(this);
        return node;
    }

    boolean isQueued(int pattern) {
        KeyedQueues.Node<Unexpected> node = nodes[pattern];
        return node != null && node.isQueued();
    }
}
