package io.rankwire.internal.api.span;

import io.rankwire.Communicator;
import io.rankwire.Span;
import io.rankwire.internal.protocol.match.Transfer;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of one communicator's calls. Each method takes the name of the call, for its errors. */
public final class Arguments {
    private final String name;
    private final int size;

    /** {@code size} is the number of ranks that calls may name. */
    public Arguments(String name, int size) {
        this.name = name;
        this.size = size;
    }

    public static <T> T required(@Nullable T value, String what) {
        if (value == null) throw new IllegalArgumentException("the " + what + " is null");
        return value;
    }

    public IllegalArgumentException wrong(String call, String problem) {
        return new IllegalArgumentException(call + " on " + name + ": " + problem);
    }

    public RegionSpan readable(String call, @Nullable Span span) {
        if (span == null) throw wrong(call, "a span is null");
        var checked = (RegionSpan) span;
        String obstacle = checked.obstacle();
        if (obstacle != null) throw wrong(call, obstacle);
        return checked;
    }

    public RegionSpan writable(String call, @Nullable Span span) {
        RegionSpan checked = readable(call, span);
        if (checked.readOnly) throw wrong(call, "the target " + span + " is read-only, or has an element twice");
        return checked;
    }

    public void root(String call, int root) {
        rank(call, "root", root);
    }

    public void rank(String call, String role, int rank) {
        if (rank < 0 || rank >= size) throw wrong(call, noSuchRank(role, rank, ""));
    }

    public void destination(String call, int destination, int tag) {
        if ((destination < 0 || destination >= size) && destination != Communicator.NO_RANK) {
            throw wrong(call, noSuchRank("destination", destination, " or NO_RANK"));
        }
        if (tag < 0)
            throw wrong(call, "the tag is " + (tag == Communicator.ANY_TAG ? "ANY_TAG" : tag) + "; it must be from 0");
    }

    public void source(String call, int source, int tag) {
        if ((source < 0 || source >= size) && source != Communicator.NO_RANK && source != Communicator.ANY_SOURCE) {
            throw wrong(call, noSuchRank("source", source, ", ANY_SOURCE or NO_RANK"));
        }
        if (tag < 0 && tag != Communicator.ANY_TAG)
            throw wrong(call, "the tag is " + tag + "; it must be from 0, or ANY_TAG");
    }

    /** A checked source or tag as the engine takes it. */
    public static int orAny(int value) {
        return value < 0 ? Transfer.ANY : value;
    }

    private String noSuchRank(String role, int rank, String alternatives) {
        return "the " + role + " is " + rank + "; it must be from 0 to " + (size - 1) + alternatives;
    }
}
