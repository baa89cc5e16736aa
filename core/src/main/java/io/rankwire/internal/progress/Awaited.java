package io.rankwire.internal.progress;

import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Collects the ranks that could end a wait. */
public final class Awaited {
    /** Ranks of which any one could end it. */
    public interface Group {
        void addAnyMember(Awaited awaited);
    }

    private final BitSet ranks = new BitSet();
    private final Set<Group> bystanders = new HashSet<>();
    private boolean uncertain;
    private long mark;

    public void rank(int rank) {
        ranks.set(rank);
    }

    /** Says that something else could end it too. */
    public void anything() {
        uncertain = true;
    }

    /** Notes ranks that it does not wait for, but that are likely to end it. They count from {@link #addBystanders}. */
    public void bystanders(Group group) {
        bystanders.add(group);
    }

    public void addBystanders() {
        for (Group group : List.copyOf(bystanders)) group.addAnyMember(this);
    }

    /** Adds a number that changes whenever the wait comes closer to its end. */
    public void mark(long progress) {
        mark = 31 * mark + progress;
    }

    public long mark() {
        return mark;
    }

    public BitSet ranks() {
        return ranks;
    }

    public boolean isUncertain() {
        return uncertain;
    }
}
