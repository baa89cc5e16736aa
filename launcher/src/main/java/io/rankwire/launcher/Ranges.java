package io.rankwire.launcher;

import java.util.BitSet;

/** Reads lists of numbers such as {@code 0,2,4-7}, as users write ranks and Linux writes CPUs. */
public final class Ranges {
    private Ranges() {}

    /** Throws {@link IllegalArgumentException} unless all are below {@code limit}. */
    public static BitSet parse(String text, int limit) {
        BitSet numbers = new BitSet();
        for (String item : text.strip().split("\\s*,\\s*", -1)) {
            if (!item.matches("\\d{1,9}(-\\d{1,9})?"))
                throw new IllegalArgumentException("expected a list such as 0,2,4-7");
            int dash = item.indexOf('-');
            int last = Integer.parseInt(item.substring(dash + 1));
            int first = dash < 0 ? last : Integer.parseInt(item.substring(0, dash));
            if (first > last) throw new IllegalArgumentException(item + " counts backwards");
            if (last >= limit) throw new IllegalArgumentException("expected numbers from 0 to " + (limit - 1));
            numbers.set(first, last + 1);
        }
        return numbers;
    }
}
