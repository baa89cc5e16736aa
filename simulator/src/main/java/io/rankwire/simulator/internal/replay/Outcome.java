package io.rankwire.simulator.internal.replay;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.select.Algorithms;
import io.rankwire.simulator.internal.fabric.Fabric;
import java.util.Locale;

/**
 * One replay.
 *
 * @param steps the most rounds of messages that any rank went through
 * @param nanos until the last rank had finished
 * @param fabric with what each link carried
 */
public record Outcome(
        Collective collective,
        long bytes,
        int ranks,
        String algorithm,
        int steps,
        long messages,
        double nanos,
        Fabric fabric) {
    /** Its only texts are the library's own names, which need no escapes. */
    public String json() {
        return String.format(
                Locale.ROOT,
                "{\"collective\": \"%s\", \"ranks\": %d, \"bytes\": %d, \"algorithm\": \"%s\", \"steps\": %d, \"messages\": %d, \"microseconds\": %.3f}\n",
                Algorithms.key(collective),
                ranks,
                bytes,
                algorithm,
                steps,
                messages,
                nanos / 1000);
    }

    public String headline() {
        return String.format(Locale.ROOT, "%s of %,d bytes on %,d ranks", collective.method(), bytes, ranks);
    }

    public String text() {
        return String.format(
                Locale.ROOT,
                "%s\nalgorithm: %s, %,d steps, %,d messages\nvirtual time: %.3f us\n%s",
                headline(),
                algorithm,
                steps,
                messages,
                nanos / 1000,
                fabric.busiestLinks(nanos));
    }
}
