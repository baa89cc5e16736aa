package io.rankwire.bench.compare;

import java.util.Formatter;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Draws the time per call against the calls made as SVG, both on logarithmic axes, in a panel for each number of ranks. */
final class CurvePlot {
    private static final int WIDTH = 460;
    private static final int LEFT = 64;
    private static final int TOP = 60;
    private static final int BOTTOM = 300;

    /** The powers of ten on the axes: calls from 1, and microseconds. */
    private static final int CALL_DECADES = 6;

    private static final int LEAST_DECADE = -1;
    private static final int MOST_DECADE = 5;

    private CurvePlot() {}

    static String of(Ratios ratios) {
        List<Integer> panels =
                ratios.cells().stream().map(Cell::ranks).distinct().toList();
        var svg = new Formatter(Locale.ROOT);
        svg.format(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='12'>%n",
                Math.max(2, panels.size()) * WIDTH, BOTTOM + 44);
        svg.format("<rect width='100%%' height='100%%' fill='white'/>%n");
        svg.format("<text x='10' y='20' font-size='13'>Time per call in a fresh job. Lower is better.</text>%n");
        svg.format("<text x='440' y='20' font-size='13'>● best native MPI</text>%n");
        List<String> sides = ratios.ours();
        for (int side = 0; side < sides.size(); side++) {
            svg.format(
                    "<text x='%d' y='20' font-size='13' fill='%s'>● %s</text>%n",
                    590 + 130 * side, GridPlot.colour(side), sides.get(side));
        }
        for (int panel = 0; panel < panels.size(); panel++) {
            int ranks = panels.get(panel);
            List<Cell> cells = ratios.cells().stream()
                    .filter(cell -> cell.ranks() == ranks)
                    .toList();
            svg.format("<g transform='translate(%d 0)'>%n", panel * WIDTH);
            Cell last = cells.getLast();
            String crowding = ratios.mark(last).isEmpty() ? "" : " (more ranks than cores)";
            drawAxes(svg, "allReduce of " + last.bytes() + " B on " + ranks + " ranks" + crowding);
            drawLine(svg, cells, "black", cell -> ratios.microseconds(cell, ratios.bestPeer(last)));
            for (int side = 0; side < sides.size(); side++) {
                String name = sides.get(side);
                drawLine(svg, cells, GridPlot.colour(side), cell -> ratios.microseconds(cell, name));
            }
            svg.format("</g>%n");
        }
        return svg.format("</svg>%n").toString();
    }

    private static void drawLine(Formatter svg, List<Cell> cells, String colour, ToDoubleFunction<Cell> microseconds) {
        svg.format("<polyline fill='none' stroke='%s' stroke-width='2' points='", colour);
        for (Cell cell : cells)
            svg.format(
                    "%.0f,%.0f ",
                    x(Math.log10((double) cell.calls())), y(Math.log10(microseconds.applyAsDouble(cell))));
        svg.format("'/>%n");
    }

    private static void drawAxes(Formatter svg, String title) {
        svg.format("<text x='%d' y='%d' font-weight='bold'>%s</text>%n", LEFT, TOP - 12, title);
        List<String> times = List.of("0.1 µs", "1 µs", "10 µs", "100 µs", "1 ms", "10 ms", "100 ms");
        for (int decade = LEAST_DECADE; decade <= MOST_DECADE; decade++) {
            svg.format("<path d='M%d %.0fH%.0f' stroke='#ddd'/>", LEFT, y(decade), x(CALL_DECADES));
            svg.format(
                    "<text x='%d' y='%.0f' text-anchor='end'>%s</text>%n",
                    LEFT - 6, y(decade) + 4, times.get(decade - LEAST_DECADE));
        }
        for (int decade = 0; decade <= CALL_DECADES; decade++)
            svg.format(
                    "<text x='%.0f' y='%d' text-anchor='middle'>%,.0f</text>",
                    x(decade), BOTTOM + 18, Math.pow(10, decade));
        svg.format(
                "<text x='%.0f' y='%d' text-anchor='middle'>calls made</text>%n", x(CALL_DECADES / 2.0), BOTTOM + 36);
    }

    private static double x(double decades) {
        return LEFT + decades * (WIDTH - LEFT - 36) / CALL_DECADES;
    }

    private static double y(double decades) {
        double above = Math.clamp(decades, LEAST_DECADE, MOST_DECADE) - LEAST_DECADE;
        return BOTTOM - above * (BOTTOM - TOP) / (MOST_DECADE - LEAST_DECADE);
    }
}
