package io.rankwire.internal.protocol.match;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * First-in, first-out queues by key and source, in a hash table. Adding, finding the first and removing any element
 * take constant time and allocate nothing, since elements bring their own nodes.
 */
@SuppressWarnings("ReferenceEquality")
public final class KeyedQueues<T> {
    /** One element's place. The nodes of a queue form a circle, and the first is also on its bucket's chain. */
    public static final class Node<T> {
        final T element;
        private long key;
        private int source;
        private boolean queued;
        private boolean first;
        private Node<T> next = this;
        private Node<T> previous = this;
        private @Nullable Node<T> chain;

        public Node(T element) {
            this.element = element;
        }

        boolean isQueued() {
            return queued;
        }
    }

    private @Nullable Node<T>[] buckets = newBuckets(64);
    private int queues;

    public boolean isEmpty() {
        return queues == 0;
    }

    public @Nullable T first(long key, int source) {
        Node<T> node = find(key, source);
        return node == null ? null : node.element;
    }

    public void add(Node<T> node, long key, int source) {
        node.key = key;
        node.source = source;
        node.queued = true;
        Node<T> head = find(key, source);
        node.first = head == null;
        if (head == null) {
            if (++queues > buckets.length) grow();
            chain(node);
        } else {
            node.next = head;
            node.previous = head.previous;
            head.previous.next = node;
            head.previous = node;
        }
    }

    public void remove(Node<T> node) {
        node.queued = false;
        Node<T> next = node.next;
        if (next == node) {
            replace(node, node.chain);
            queues--;
            return;
        }
        next.previous = node.previous;
        node.previous.next = next;
        node.next = node;
        node.previous = node;
        if (node.first) {
            next.first = true;
            if (node.chain != null) next.chain = node.chain;
            replace(node, next);
        }
    }

    /** All elements, in no order. */
    public List<T> toList() {
        List<T> all = new ArrayList<>();
        for (Node<T> bucket : buckets) {
            for (Node<T> head = bucket; head != null; head = head.chain) addQueue(head, all);
        }
        return all;
    }

    /** One queue's elements, in order. */
    public List<T> toList(long key, int source) {
        List<T> all = new ArrayList<>();
        Node<T> head = find(key, source);
        if (head != null) addQueue(head, all);
        return all;
    }

    private void addQueue(Node<T> head, List<T> all) {
        Node<T> node = head;
        do {
            all.add(node.element);
            node = node.next;
        } while (node != head);
    }

    private @Nullable Node<T> find(long key, int source) {
        Node<T> node = buckets[bucketOf(key, source)];
        while (node != null && (node.key != key || node.source != source)) node = node.chain;
        return node;
    }

    private void chain(Node<T> node) {
        int bucket = bucketOf(node.key, node.source);
        node.chain = buckets[bucket];
        buckets[bucket] = node;
    }

    /** Puts another node in a first one's place on its bucket's chain. */
    private void replace(Node<T> node, @Nullable Node<T> successor) {
        int bucket = bucketOf(node.key, node.source);
        Node<T> before = buckets[bucket];
        if (before == node) buckets[bucket] = successor;
        while (before != null && before != node && before.chain != node) before = before.chain;
        if (before != null && before != node) before.chain = successor;
        node.chain = null;
    }

    private void grow() {
        @Nullable Node<T>[] old = buckets;
        buckets = newBuckets(2 * old.length);
        for (Node<T> node : old) {
            while (node != null) {
                Node<T> following = node.chain;
                chain(node);
                node = following;
            }
        }
    }

    private int bucketOf(long key, int source) {
        long mixed = (key + source * 0x632BE59BD9B4E019L) * 0x9E3779B97F4A7C15L;
        return (int) (mixed >>> Long.numberOfLeadingZeros(buckets.length - 1));
    }

    @SuppressWarnings("unchecked")
    private static <T> @Nullable Node<T>[] newBuckets(int length) {
        return (Node<T>[]) new Node<?>[length];
    }
}
