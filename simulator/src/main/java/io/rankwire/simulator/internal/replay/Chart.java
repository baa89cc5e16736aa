package io.rankwire.simulator.internal.replay;

import io.rankwire.internal.collective.plan.schedule.Collective;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** Draws time against size for each algorithm, on logarithmic axes. */
final class Chart {
    private static final long MAX_STEPS = 600_000;
    private static final List<String> COLOURS = List.of(
            "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#777", "#8c510a", "#000");
    private static final int LEFT = 70;
    private static final int RIGHT = 760;
    private static final int TOP = 20;
    private static final int BOTTOM = 360;

    private final Outcome shown;
    private final TreeSet<Long> sizes = new TreeSet<>();
    private final Map<String, List<Point>> series = new LinkedHashMap<>();
    private double leastNs = Double.MAX_VALUE;
    private double mostNs = 1;

    private record Point(long bytes, double nanos) {}

    Chart(Scenario scenario, Outcome shown) {
        this.shown = shown;
        sizes.add(shown.bytes());
        for (long bytes = 64;
                shown.collective() != Collective.BARRIER && bytes <= Math.max(64 << 20, shown.bytes());
                bytes *= 16) sizes.add(bytes);
        for (long bytes : sizes) {
            if (bytes == shown.bytes()) add(shown);
            for (Outcome outcome : scenario.runAll(shown.collective(), bytes, MAX_STEPS)) {
                if (bytes != shown.bytes() || !outcome.algorithm().equals(shown.algorithm())) add(outcome);
            }
        }
        leastNs = Math.pow(10, Math.floor(Math.log10(leastNs)));
        mostNs = Math.max(10 * leastNs, Math.pow(10, Math.ceil(Math.log10(mostNs))));
    }

    String svg() {
        var svg = new Svg(BOTTOM + 35, "Time against size for each algorithm");
        for (double nanos = leastNs; nanos < 2 * mostNs; nanos *= 10) {
            svg.line(LEFT, y(nanos), RIGHT, y(nanos), "#dde", 1);
            svg.text(LEFT - 8, y(nanos) + 4, "end", scaled(nanos, 1000, "ns", "µs", "ms", "s"));
        }
        for (long bytes : sizes) {
            if (Long.numberOfTrailingZeros(bytes) % 4 == 2 && Long.bitCount(bytes) == 1)
                svg.text(x(bytes), BOTTOM + 22, "middle", scaled((double) bytes, 1024, "B", "KiB", "MiB", "GiB"));
        }
        int index = 0;
        for (var entry : series.entrySet()) {
            String colour = COLOURS.get(index % COLOURS.size());
            double width = entry.getKey().equals(shown.algorithm()) ? 3.5 : 1.5;
            Point last = entry.getValue().getFirst();
            for (Point point : entry.getValue()) {
                svg.line(x(last.bytes), y(last.nanos), x(point.bytes), y(point.nanos), colour, width);
                svg.add(
                        "<circle cx='%.1f' cy='%.1f' r='3' fill='%s'><title>%s, %,d bytes: %,.1f µs</title></circle>",
                        x(point.bytes), y(point.nanos), colour, entry.getKey(), point.bytes, point.nanos / 1000);
                last = point;
            }
            int row = TOP + 10 + 22 * index++;
            svg.line(RIGHT + 20, row, RIGHT + 44, row, colour, width + 1);
            svg.text(RIGHT + 50, row + 4, "start", entry.getKey());
        }
        return svg.end();
    }

    private void add(Outcome outcome) {
        var point = new Point(outcome.bytes(), Math.max(1, outcome.nanos()));
        series.computeIfAbsent(outcome.algorithm(), _ -> new ArrayList<>()).add(point);
        leastNs = Math.min(leastNs, point.nanos);
        mostNs = Math.max(mostNs, point.nanos);
    }

    private double x(long bytes) {
        double least = (double) Math.max(1, sizes.first());
        return LEFT
                + (RIGHT - LEFT)
                        * (sizes.size() == 1
                                ? 0.5
                                : Math.log((double) Math.max(1, bytes) / least) / Math.log(sizes.last() / least));
    }

    private double y(double nanos) {
        return BOTTOM - (BOTTOM - TOP) * Math.log(nanos / leastNs) / Math.log(mostNs / leastNs);
    }

    private static String scaled(double value, int step, String... units) {
        int unit = 0;
        for (; unit < units.length - 1 && value >= step; unit++) value /= step;
        return Math.round(value) + " " + units[unit];
    }
}
