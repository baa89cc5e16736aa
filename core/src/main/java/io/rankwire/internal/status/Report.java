package io.rankwire.internal.status;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedSet;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Says where a job's ranks are. Ranks in one state share a row, and those that others wait for come first. */
public final class Report {
    private static final int MAX_ROWS = 64;
    private static final int MAX_HOSTS = 3;

    private Report() {}

    /** Ranks that differ only in their host, in how long they have waited and in which rank they hear from next. */
    private static final class Row {
        final BitSet ranks = new BitSet();
        final SequencedSet<String> hosts = new LinkedHashSet<>();
        final List<Snapshot> snapshots = new ArrayList<>();

        boolean waits() {
            return !snapshots.getFirst().waits().isEmpty();
        }
    }

    /** Users' names cannot move the cursor, or pose as a line of their own. */
    public static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?");
    }

    static String of(int size, IntFunction<Snapshot> snapshotOf, IntFunction<String> hostOf) {
        Map<List<Object>, Row> rows = new LinkedHashMap<>();
        var awaited = new BitSet();
        for (int rank = 0; rank < size; rank++) {
            Snapshot snapshot = snapshotOf.apply(rank);
            List<String> calls = snapshot.waits().stream()
                    .map(wait -> wait.call() + wait.caller())
                    .toList();
            // The JDK numbers these threads across all ranks of a JVM.
            String notes = String.join("\n", snapshot.notes()).replaceAll("\\b(Thread|Timer|pool)-\\d+", "$1");
            Row row = rows.computeIfAbsent(List.of(calls, notes), _ -> new Row());
            row.ranks.set(rank);
            row.hosts.add(hostOf.apply(rank));
            row.snapshots.add(snapshot);
            for (Snapshot.Wait wait : snapshot.waits()) awaited.or(wait.awaited());
        }
        List<Row> sorted = rows.values().stream()
                .sorted(Comparator.comparing((Row row) -> row.waits() || !row.ranks.intersects(awaited))
                        .thenComparingInt(row -> row.ranks.cardinality()))
                .toList();
        var text = new StringBuilder();
        for (Row row : sorted.subList(0, Math.min(MAX_ROWS, sorted.size()))) write(row, text);
        if (sorted.size() > MAX_ROWS)
            text.append("  and ").append(sorted.size() - MAX_ROWS).append(" more rows\n");
        return text.toString();
    }

    private static void write(Row row, StringBuilder text) {
        Snapshot first = row.snapshots.getFirst();
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < first.waits().size(); i++) {
            Snapshot.Wait wait = first.waits().get(i);
            lines.add(wait.call() + describeWaits(row, i));
            if (!wait.caller().isEmpty()) lines.add("at " + wait.caller());
        }
        lines.addAll(first.notes());
        text.append("  ")
                .append(RankSets.describe(row.ranks))
                .append(printable(hosts(row)))
                .append(": ")
                .append(lines.stream().map(Report::printable).collect(Collectors.joining("\n      ")))
                .append('\n');
    }

    private static String describeWaits(Row row, int index) {
        var awaited = new BitSet();
        long longestNs = 0;
        for (Snapshot snapshot : row.snapshots) {
            awaited.or(snapshot.waits().get(index).awaited());
            longestNs = Math.max(longestNs, snapshot.waits().get(index).waitedNs());
        }
        String time = String.format(Locale.ROOT, ", for %.1f s", longestNs / 1e9);
        if (awaited.isEmpty()) return time;
        // Ranks in the same call only pass the delay on.
        awaited.andNot(row.ranks);
        String within = row.snapshots.size() == 1 ? "itself" : "each other";
        return time + ", waiting for " + (awaited.isEmpty() ? within : RankSets.describe(awaited));
    }

    private static String hosts(Row row) {
        row.hosts.remove("");
        if (row.hosts.isEmpty()) return "";
        String named = row.hosts.stream().limit(MAX_HOSTS).collect(Collectors.joining(", "));
        int more = row.hosts.size() - MAX_HOSTS;
        return " on " + named + (more > 0 ? " and " + more + " more" : "");
    }
}
