package io.rankwire.launcher.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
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
        List<Speed> retried = new ArrayList<>();
        while (retried.size() < IN_ALL) {
            Optional<Speed> next = next(links, retried);
            if (next.isEmpty()) break;
            Speed link = next.get();
            retried.add(link);
            links.set(links.indexOf(link), link.bestWith(measure.apply(link)));
        }
        return links;
    }

    /** The slow links take turns, and so do their hosts, so that one slow host does not use up the retries. */
    private static Optional<Speed> next(List<Speed> links, List<Speed> retried) {
        ToLongFunction<Speed> own = link -> retried.stream()
                .filter(each -> each.touches(link.low()) && each.touches(link.high()))
                .count();
        ToLongFunction<Speed> ofHosts = link -> retried.stream()
                .filter(each -> each.touches(link.low()) || each.touches(link.high()))
                .count();
        return links.stream()
                .filter(Speed.slowAmong(links)::contains)
                .filter(link ->
                        own.applyAsLong(link) < (link.megabytesPerSecond() < CRAWL_MB_PER_SECOND ? 1 : FOR_EACH_LINK))
                .min(Comparator.comparingLong(own).thenComparingLong(ofHosts));
    }
}
