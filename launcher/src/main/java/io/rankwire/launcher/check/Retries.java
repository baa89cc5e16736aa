package io.rankwire.launcher.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Measures again the links that look slow, since other work on a host can spoil several measurements in a row. */
final class Retries {
    private static final int FOR_EACH_LINK = 5;
    private static final int IN_ALL = 32;

    /** Below this a measurement takes seconds, so it is repeated only once. */
    private static final double CRAWL_MB_PER_SECOND = 10;

    private Retries() {}

    /**
     * Each link's best figures. A better figure can raise the standard for the others, so the slow ones are found anew after each.
     * Ranks that pass the same links and get the same measurements make the same calls of {@code measure}.
     */
    static List<Speed> confirm(List<Speed> measured, UnaryOperator<Speed> measure) {
        List<Speed> links = new ArrayList<>(measured);
        int[] retries = new int[links.size()];
        for (int turn = 0; turn < IN_ALL; turn++) {
            int next = leastRetried(links, retries);
            if (next < 0) break;
            retries[next]++;
            links.set(next, links.get(next).bestWith(measure.apply(links.get(next))));
        }
        return links;
    }

    /** The index of a slow link that has a retry left, or -1. */
    private static int leastRetried(List<Speed> links, int[] retries) {
        Set<Speed> slow = Speed.slowAmong(links);
        int least = -1;
        for (int i = 0; i < links.size(); i++) {
            Speed link = links.get(i);
            int allowed = link.megabytesPerSecond() < CRAWL_MB_PER_SECOND ? 1 : FOR_EACH_LINK;
            if (slow.contains(link) && retries[i] < allowed && (least < 0 || retries[i] < retries[least])) least = i;
        }
        return least;
    }
}
