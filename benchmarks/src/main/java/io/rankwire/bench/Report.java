package io.rankwire.bench;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The results of one run, as nccl-tests' table and as JSON. */
final class Report {
    /**
     * One form of one size.
     *
     * @param wrong the number of wrong elements, or -1 if they were not checked
     * @param tailMicroseconds the 99th percentile on rank 0, or NaN if it was not asked for
     */
    record Timing(double microseconds, long wrong, double tailMicroseconds) {}

    private record Row(Case subject, List<Timing> timings) {}

    private final PrintStream table;
    private final Case first;
    private final int ranks;
    private final boolean tails;
    private final List<Row> rows = new ArrayList<>();
    private double warmUpSeconds;

    Report(PrintStream table, Case first, int ranks, boolean tails) {
        this.table = table;
        this.first = first;
        this.ranks = ranks;
        this.tails = tails;
        int forms = first.operation().hasInPlaceForm() ? 2 : 1;
        String gap = tails ? " ".repeat(10) : "";
        table.println("# " + first.operation() + " on " + ranks + " ranks, " + first.memory() + " memory");
        if (forms == 2) table.println(format("#%76s%s%32s", "out-of-place", gap, "in-place"));
        table.println(format("#%11s %12s %9s %6s %5s", "size", "count", "type", "redop", "root")
                + format(" %10s %7s %7s %7s%s", "time", "algbw", "busbw", "#wrong", tails ? "       p99" : "")
                        .repeat(forms));
        table.println(format("#%11s %12s %22s", "(B)", "(elements)", "")
                + format(" %10s %7s %7s %7s%s", "(us)", "(GB/s)", "(GB/s)", "", tails ? "      (us)" : "")
                        .repeat(forms)
                        .stripTrailing());
    }

    /** Out of place, and then in place if the operation has that form. */
    void add(Case subject, List<Timing> timings) {
        rows.add(new Row(subject, timings));
        Operation operation = subject.operation();
        var line = new StringBuilder(format(
                "%12d %12d %9s %6s %5s",
                subject.bytes(ranks),
                subject.count(),
                subject.element(),
                operation.reduces() ? subject.reduction() : "none",
                !operation.hasRoot() ? "-1" : subject.root() == Case.ROTATING ? "all" : subject.root()));
        for (Timing timing : timings) {
            line.append(format(
                    " %10.2f %7.2f %7.2f %7s",
                    timing.microseconds(),
                    algorithmBandwidth(subject, timing),
                    busBandwidth(subject, timing),
                    timing.wrong() < 0 ? "N/A" : timing.wrong()));
            if (tails) line.append(format(" %9.2f", timing.tailMicroseconds()));
        }
        table.println(line);
    }

    void warmedUp(Stopwatch.WarmUp first, double laterSeconds) {
        warmUpSeconds = first.seconds() + laterSeconds;
        table.println(format(
                "# Warm-up              : %.1f s (%d calls) at first, and %.1f s between sizes",
                first.seconds(), first.calls(), laterSeconds));
        if (!first.complete())
            table.println("# The JIT compiler may not have finished; for a long job's figures, raise --warmup-seconds");
    }

    void finish() {
        if (rows.getFirst().timings().getFirst().wrong() >= 0) {
            table.println("# Out of bounds values : " + wrong() + (wrong() == 0 ? " OK" : " FAILED"));
        }
        table.println(format("# Avg bus bandwidth    : %.3f", averageBusBandwidth()));
    }

    long wrong() {
        return rows.stream()
                .flatMap(row -> row.timings().stream())
                .mapToLong(timing -> Math.max(0, timing.wrong()))
                .sum();
    }

    /** All its texts are names of constants, so none needs escaping. */
    String json() {
        return format(
                "{\"version\": 1, \"operation\": \"%s\", \"ranks\": %d, \"memory\": \"%s\", \"type\": \"%s\", \"redop\": \"%s\","
                        + " \"wrong\": %d, \"avg_busbw\": %.4f, \"warmup_seconds\": %.2f, \"results\": [%n%s%n]}%n",
                first.operation(),
                ranks,
                first.memory(),
                first.element(),
                first.operation().reduces() ? first.reduction() : "none",
                wrong(),
                averageBusBandwidth(),
                warmUpSeconds,
                rows.stream().map(this::json).collect(Collectors.joining(format(",%n"))));
    }

    private String json(Row row) {
        var text = new StringBuilder(format(
                "  {\"size\": %d, \"count\": %d",
                row.subject().bytes(ranks), row.subject().count()));
        for (int form = 0; form < row.timings().size(); form++) {
            Timing timing = row.timings().get(form);
            text.append(format(
                    ", \"%s\": {\"time\": %.4f, \"algbw\": %.4f, \"busbw\": %.4f, \"wrong\": %s%s}",
                    form == 0 ? "out_of_place" : "in_place",
                    timing.microseconds(),
                    algorithmBandwidth(row.subject(), timing),
                    busBandwidth(row.subject(), timing),
                    timing.wrong() < 0 ? "null" : timing.wrong(),
                    tails ? format(", \"p99\": %.4f", timing.tailMicroseconds()) : ""));
        }
        return text.append('}').toString();
    }

    private double averageBusBandwidth() {
        return rows.stream()
                .flatMapToDouble(
                        row -> row.timings().stream().mapToDouble(timing -> busBandwidth(row.subject(), timing)))
                .average()
                .orElse(0);
    }

    private double algorithmBandwidth(Case subject, Timing timing) {
        return (double) subject.bytes(ranks) / timing.microseconds() / 1e3;
    }

    private double busBandwidth(Case subject, Timing timing) {
        return algorithmBandwidth(subject, timing) * subject.operation().busFactor(ranks);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
