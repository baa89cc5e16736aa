package io.rankwire.launcher.job;

import io.rankwire.internal.bootstrap.Rendezvous;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntFunction;

/** The ranks' answers to one request for their status. */
final class StatusReport {
    private static final long PATIENCE_NS = 2_000_000_000;

    private final int id;
    private final long askedNs;
    private final Map<Integer, String> answers = new HashMap<>();

    StatusReport(int id, long askedNs) {
        this.id = id;
        this.askedNs = askedNs;
    }

    void answer(int requestId, int rank, String text) {
        if (requestId == id) answers.put(rank, text.isBlank() ? "is not waiting in Rankwire" : text.strip());
    }

    boolean isComplete(BitSet expected, long nowNs) {
        return nowNs - askedNs > PATIENCE_NS || expected.stream().allMatch(answers::containsKey);
    }

    /** Ranks that say the same share a row, and the smallest groups come first: the odd one out is the suspect. */
    String render(int size, IntFunction<String> unanswered) {
        Map<String, BitSet> rows = new LinkedHashMap<>();
        for (int rank = 0; rank < size; rank++) {
            String text = answers.containsKey(rank) ? answers.get(rank) : unanswered.apply(rank);
            rows.computeIfAbsent(text, _ -> new BitSet()).set(rank);
        }
        var report = new StringBuilder();
        rows.entrySet().stream()
                .sorted(Comparator.comparingInt(row -> row.getValue().cardinality()))
                .forEach(row -> report.append("  ")
                        .append(Rendezvous.describe(row.getValue()))
                        .append(": ")
                        .append(row.getKey().replace("\n", "\n      ").replaceAll("[\\p{Cntrl}&&[^\n]]", "?"))
                        .append('\n'));
        return report.toString();
    }
}
