package io.rankwire.bench.compare;

import java.util.Formatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Draws the ratios as SVG: a panel for each operation and number of ranks, with a line for each of Rankwire's sides. */
final class GridPlot {
    private static final int COLUMNS = 4;
    private static final int WIDTH = 230;
    private static final int HEIGHT = 170;
    private static final List<String> COLOURS = List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7");

    private GridPlot() {}

    static String of(Ratios ratios) {
        Map<String, List<Cell>> panels = ratios.cells().stream()
                .collect(Collectors.groupingBy(
                        cell -> cell.operation() + ", " + cell.ranks() + " ranks" + ratios.mark(cell),
                        LinkedHashMap::new,
                        Collectors.toList()));
        var svg = new Formatter(Locale.ROOT);
        svg.format(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='11'>%n",
                COLUMNS * WIDTH, Math.ceilDiv(panels.size(), COLUMNS) * HEIGHT + 46);
        svg.format("<rect width='100%%' height='100%%' fill='white'/>%n");
        svg.format(
                "<text x='10' y='18' font-size='13'>Rankwire's time over native MPI's, by size. Lower is better.</text>%n");
        svg.format(
                "<text x='10' y='100%%' dy='-4'>%s</text>%n",
                ratios.mark(_ -> true).isEmpty() ? "" : "* More ranks than cores");
        List<String> sides = ratios.ours();
        for (int side = 0; side < sides.size(); side++) {
            svg.format(
                    "<text x='%d' y='18' font-size='13' fill='%s'>● %s</text>%n",
                    440 + 115 * side, colour(side), sides.get(side));
        }
        int index = 0;
        for (var panel : panels.entrySet()) {
            svg.format("<g transform='translate(%d %d)'>%n", index % COLUMNS * WIDTH, index++ / COLUMNS * HEIGHT + 30);
            drawAxes(svg, panel.getKey());
            for (int side = 0; side < sides.size(); side++) {
                var points = new Formatter(Locale.ROOT);
                for (Cell cell : panel.getValue()) {
                    if (Double.isNaN(ratios.ratio(cell, sides.get(side)))) continue;
                    double x = x(cell.bytes());
                    double y = y(ratios.ratio(cell, sides.get(side)));
                    points.format("%.0f,%.0f ", x, y);
                    svg.format("<circle cx='%.0f' cy='%.0f' r='2.5' fill='%s'/>", x, y, colour(side));
                }
                svg.format("<polyline points='%s' fill='none' stroke='%s'/>%n", points, colour(side));
            }
            svg.format("</g>%n");
        }
        return svg.format("</svg>%n").toString();
    }

    private static void drawAxes(Formatter svg, String title) {
        svg.format("<text x='40' y='16' font-weight='bold'>%s</text>", title);
        for (double ratio : new double[] {0.1, 0.25, 0.5, 1, 2}) {
            svg.format("<path d='M36 %.0fH222' stroke='%s'/>", y(ratio), ratio == 1 ? "black" : "#ddd");
            svg.format("<text x='32' y='%.0f' text-anchor='end'>%s</text>", y(ratio) + 4, ratio);
        }
        new TreeMap<>(Map.of(8, "8 B", 1 << 10, "1K", 1 << 16, "64K", 1 << 24, "16M"))
                .forEach((bytes, label) ->
                        svg.format("<text x='%.0f' y='162' text-anchor='middle'>%s</text>", x(bytes), label));
    }

    private static double x(long bytes) {
        return 46 + 8 * (Math.log(Math.clamp(bytes, 8, 1 << 24)) / Math.log(2) - 3);
    }

    private static double y(double ratio) {
        return 52 - 32 * Math.log(Math.clamp(ratio, 0.05, 2.5));
    }

    static String colour(int side) {
        return COLOURS.get(side % COLOURS.size());
    }
}
