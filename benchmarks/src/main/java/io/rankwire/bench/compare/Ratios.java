package io.rankwire.bench.compare;

import io.rankwire.bench.Median;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Formatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Collects the times of all rounds, and sets each of Rankwire's against the best peer's of the same round. */
final class Ratios {
    static final String CSV_HEADER = "part,operation,calls,ranks,cores,bytes,contender,rounds,microseconds,ratio";

    private final List<String> peers;
    private final List<String> ours;
    private final int cores;
    private final Map<Cell, Map<String, List<Double>>> times = new LinkedHashMap<>();

    Ratios(List<String> peers, List<String> ours, int cores) {
        this.cores = cores;
        this.peers = peers;
        this.ours = ours;
    }

    /** Takes the time of the next round. */
    void add(Cell cell, String contender, double microseconds) {
        times.computeIfAbsent(cell, _ -> new LinkedHashMap<>())
                .computeIfAbsent(contender, _ -> new ArrayList<>())
                .add(microseconds);
    }

    List<Cell> cells() {
        return List.copyOf(times.keySet());
    }

    List<String> ours() {
        return ours;
    }

    /** A Markdown table, and the geometric mean and the worst ratio in all, for each number of ranks and for each side. */
    String format() {
        var text = new StringBuilder("| Operation | Ranks | Bytes |");
        for (String peer : peers) text.append(' ').append(peer).append(", µs |");
        for (String side : ours) text.append(' ').append(side).append(", µs | ratio |");
        text.append("\n|---|")
                .append("--:|".repeat(2 + peers.size() + 2 * ours.size()))
                .append('\n');
        for (Cell cell : times.keySet()) {
            text.append("| ")
                    .append(cell.work())
                    .append(" | ")
                    .append(cell.ranks() + mark(cell))
                    .append(" | ")
                    .append(cell.bytes())
                    .append(" |");
            for (String peer : peers)
                text.append(' ').append(time(microseconds(cell, peer))).append(" |");
            for (String side : ours) {
                text.append(" " + time(microseconds(cell, side)) + " | " + figure(ratio(cell, side)) + " |");
            }
            text.append('\n');
        }
        if (!mark(_ -> true).isEmpty()) text.append('\n').append(footnote(cores));
        text.append('\n').append(summary("All cells", _ -> true, ours));
        times.keySet().stream()
                .map(Cell::ranks)
                .distinct()
                .forEach(ranks -> text.append(summary(ranks + " ranks", cell -> cell.ranks() == ranks, ours)));
        for (String side : ours) text.append(summary(side, _ -> true, List.of(side)));
        return text.toString();
    }

    /** A row for each cell and contender, under {@link #CSV_HEADER}. No name holds a comma or a quote. */
    String csv(String part) {
        var text = new Formatter(Locale.ROOT);
        times.forEach((cell, contenders) -> contenders.forEach((name, rounds) -> text.format(
                "%s,%s,%s,%d,%d,%d,%s,%d,%.3f,%.3f\n",
                part,
                cell.operation(),
                cell.calls() == Cell.WARM ? "" : cell.calls(),
                cell.ranks(),
                cores,
                cell.bytes(),
                name,
                rounds.size(),
                median(rounds),
                ratio(cell, name))));
        return text.toString();
    }

    /** One side's ratio in one cell. */
    record Ratio(Cell cell, String side, double value) {}

    /** Those of the chosen cells that each of these sides has run. */
    List<Ratio> select(Predicate<Cell> chosen, List<String> sides) {
        return times.keySet().stream()
                .filter(chosen)
                .flatMap(cell -> sides.stream().map(side -> new Ratio(cell, side, ratio(cell, side))))
                .filter(ratio -> !Double.isNaN(ratio.value()))
                .toList();
    }

    static double geometricMean(List<Ratio> ratios) {
        return Math.exp(ratios.stream()
                .mapToDouble(ratio -> Math.log(ratio.value()))
                .average()
                .orElse(Double.NaN));
    }

    /** A star if one of the chosen cells has more ranks than cores. */
    String mark(Predicate<Cell> chosen) {
        return times.keySet().stream().anyMatch(chosen.and(cell -> cell.ranks() > cores)) ? "*" : "";
    }

    String mark(Cell cell) {
        return mark(cell::equals);
    }

    static String footnote(int cores) {
        return "\\* More ranks than the " + cores + " cores.\n";
    }

    private String summary(String title, Predicate<Cell> chosen, List<String> sides) {
        List<Ratio> all = select(chosen, sides);
        if (all.isEmpty()) return "";
        Ratio worst = Collections.max(all, Comparator.comparingDouble(Ratio::value));
        return String.format(
                Locale.ROOT,
                "%s: geometric mean %.2f of %d, worst %.2f (%s, %s)%n",
                title,
                geometricMean(all),
                all.size(),
                worst.value(),
                worst.cell(),
                worst.side());
    }

    /** The median of the rounds, or NaN if there were none. */
    double microseconds(Cell cell, String contender) {
        return median(rounds(cell, contender));
    }

    String bestPeer(Cell cell) {
        return Collections.min(peers, Comparator.comparingDouble(peer -> microseconds(cell, peer)));
    }

    static String figure(double ratio) {
        return Double.isNaN(ratio) ? "-" : String.format(Locale.ROOT, "%.2f", ratio);
    }

    /** The median of the rounds' ratios to the peer with the least median. */
    double ratio(Cell cell, String side) {
        List<Double> theirs = rounds(cell, bestPeer(cell));
        List<Double> own = rounds(cell, side);
        return median(IntStream.range(0, Math.min(own.size(), theirs.size()))
                .mapToObj(round -> own.get(round) / theirs.get(round))
                .toList());
    }

    private List<Double> rounds(Cell cell, String contender) {
        return times.getOrDefault(cell, Map.of()).getOrDefault(contender, List.of());
    }

    private static double median(List<Double> values) {
        return Median.of(values.stream().mapToDouble(Double::doubleValue).toArray());
    }

    private static String time(double microseconds) {
        if (Double.isNaN(microseconds)) return "-";
        return String.format(
                Locale.ROOT,
                microseconds < 1 ? "%.3f" : microseconds < 10 ? "%.2f" : microseconds < 100 ? "%.1f" : "%.0f",
                microseconds);
    }
}
