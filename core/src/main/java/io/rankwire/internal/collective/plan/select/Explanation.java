package io.rankwire.internal.collective.plan.select;

import io.rankwire.internal.collective.plan.schedule.Call;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * Why a call gets its algorithm.
 *
 * @param candidates the quickest first, and the refused ones last
 * @param forced whether a setting named the winner
 */
public record Explanation(List<Candidate> candidates, String winner, boolean forced) {
    /** Throws {@link IllegalArgumentException} if a forced algorithm cannot serve the call. */
    public static Explanation of(Cluster cluster, Planner planner, Call call) {
        List<Candidate> sorted = planner.candidates(call).stream()
                .sorted(Comparator.comparingDouble(Candidate::nanos))
                .toList();
        return new Explanation(sorted, planner.choose(call), cluster.forced(call.collective()) != null);
    }

    /** A line for each candidate, with a star on the winner. */
    public String table() {
        var text = new StringBuilder("  %-28s %14s %8s\n".formatted("algorithm", "predicted us", "vs best"));
        double least = candidates.getFirst().nanos();
        for (Candidate candidate : candidates) {
            boolean wins = candidate.name().equals(winner);
            text.append("%s %-28s ".formatted(wins ? "*" : " ", candidate.name()));
            if (candidate.refusal() != null) {
                text.append("%14s %8s  %s\n".formatted("-", "-", candidate.refusal()));
                continue;
            }
            double ratio = least == 0 ? 1 : candidate.nanos() / least;
            text.append(String.format(Locale.ROOT, "%14.2f %8.2f", candidate.nanos() / 1000, ratio));
            if (candidate.measured()) text.append("  tuned");
            if (wins) text.append(forced ? "  forced by RANKWIRE_ALGORITHM" : "  chosen");
            text.append('\n');
        }
        return text.toString();
    }
}
