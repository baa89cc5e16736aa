package io.rankwire.bench.compare;

import io.rankwire.bench.Median;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Collects the times of all rounds, and sets each of Rankwire's against the best peer's of the same round. */
final class Ratios {
    private final List<String> peers;
    private final List<String> ours;
    private final Map<Cell, Map<String, List<Double>>> times = new LinkedHashMap<>();

    Ratios(List<String> peers, List<String> ours) {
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
                    .append(cell.operation())
                    .append(" | ")
                    .append(cell.ranks())
                    .append(" | ")
                    .append(cell.bytes())
                    .append(" |");
            for (String peer : peers)
                text.append(' ').append(time(median(rounds(cell, peer)))).append(" |");
            for (String side : ours) {
                text.append(String.format(
                        Locale.ROOT, " %s | %.2f |", time(median(rounds(cell, side))), ratio(cell, side)));
            }
            text.append('\n');
        }
        text.append('\n').append(summary("All cells", _ -> true, ours));
        times.keySet().stream()
                .map(Cell::ranks)
                .distinct()
                .forEach(ranks -> text.append(summary(ranks + " ranks", cell -> cell.ranks() == ranks, ours)));
        for (String side : ours) text.append(summary(side, _ -> true, List.of(side)));
        return text.toString();
    }

    private String summary(String title, Predicate<Cell> chosen, List<String> sides) {
        double logs = 0;
        int count = 0;
        double worst = 0;
        String where = "";
        for (Cell cell : times.keySet().stream().filter(chosen).toList()) {
            for (String side : sides) {
                double ratio = ratio(cell, side);
                logs += Math.log(ratio);
                count++;
                if (ratio <= worst) continue;
                worst = ratio;
                where = cell.operation() + " of " + cell.bytes() + " B on " + cell.ranks() + " ranks, " + side;
            }
        }
        return String.format(
                Locale.ROOT,
                "%s: geometric mean %.2f of %d, worst %.2f (%s)%n",
                title,
                Math.exp(logs / count),
                count,
                worst,
                where);
    }

    /** The median of the rounds' ratios to the peer with the least median. */
    double ratio(Cell cell, String side) {
        String best = Collections.min(peers, Comparator.comparingDouble(peer -> median(rounds(cell, peer))));
        List<Double> theirs = rounds(cell, best);
        List<Double> own = rounds(cell, side);
        return median(IntStream.range(0, theirs.size())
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
