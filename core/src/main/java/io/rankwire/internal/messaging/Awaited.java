package io.rankwire.internal.messaging;

import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Collects the ranks that could end a wait. */
public final class Awaited {
    private final Engine engine;

    final BitSet ranks = new BitSet();

    /** Set when something else could end it too. */
    boolean uncertain;

    long mark;

    private final Set<Context> bereaved = new HashSet<>();

    Awaited(Engine engine) {
        this.engine = engine;
    }

    public void member(Context context, int member) {
        int rank = context.rankOf(member);
        ranks.set(rank);
        if (context.firstDeath != null) bereaved.add(context);
        uncertain |= engine.departureOf(rank) != null;
    }

    /** Any member that is still there, this one included. */
    public void anyMember(Context context) {
        for (int member = 0; member < context.size(); member++) {
            if (engine.departureOf(context.rankOf(member)) == null) member(context, member);
        }
        uncertain |= context.lonelinessTimed;
    }

    /** After a death, any survivor is likely to revoke the communicator, which ends all waits on it. */
    void addRevokers() {
        for (Context context : List.copyOf(bereaved)) anyMember(context);
    }

    public void anything() {
        uncertain = true;
    }

    /** Adds a number that changes whenever the wait comes closer to its end. */
    public void mark(long progress) {
        mark = 31 * mark + progress;
    }
}
