package io.rankwire.bench.compare;

import io.rankwire.bench.compare.Ratios.Ratio;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The table that ends a comparison: a row for each headline figure that was measured, and a column for each mode. */
final class Summary {
    private static final long MIB = 1 << 20;

    private final Map<Part, Ratios> parts;
    private final StringBuilder text = new StringBuilder(
            "| Rankwire's time over native MPI's | Default | `--ranks-per-jvm host` |\n|---|--:|--:|\n");

    private Summary(Map<Part, Ratios> parts) {
        this.parts = parts;
    }

    static String of(Map<Part, Ratios> parts, int cores) {
        var summary = new Summary(parts);
        summary.addRows();
        return summary.text + (summary.text.indexOf("*") < 0 ? "" : "\n" + Ratios.footnote(cores));
    }

    private void addRows() {
        for (Cell job : cells(Part.JOBS)) mean("Whole job: " + job, Part.JOBS, job::equals, "");
        for (int ranks : cells(Part.EARLY).stream().map(Cell::ranks).distinct().toList()) {
            String title = ranks + " ranks after " + Baseline.EARLY_SECONDS + " s of warming, geometric mean";
            mean(title, Part.EARLY, cell -> cell.ranks() == ranks, "");
        }
        mean("Warm one-host grid, geometric mean", Part.GRID, _ -> true, "");
        Ratios grid = parts.get(Part.GRID);
        if (grid != null) {
            row(
                    "Its worst cell",
                    mode -> select(grid, _ -> true, mode, "").stream()
                            .max(Comparator.comparingDouble(Ratio::value))
                            .map(worst -> Ratios.figure(worst.value()) + grid.mark(worst.cell()))
                            .orElse("-"));
        }
        Predicate<Cell> message = new Cell("latency", 2, MIB)::equals;
        Predicate<Cell> allReduce = new Cell("allreduce", 2, MIB)::equals;
        Predicate<Cell> stream = new Cell("bandwidth", 2, 8)::equals;
        mean("Message of 1 MiB of heap", Part.GRID, message, "heap");
        mean("allReduce of 1 MiB of heap on 2 ranks", Part.GRID, allReduce, "heap");
        mean("Stream of 8 B messages, heap", Part.GRID, stream, "heap");
        mean("Stream of 8 B messages, native memory", Part.GRID, stream, "native");
        mean("Rewritten input, geometric mean", Part.REWRITE, _ -> true, "");
        mean("Rewritten input, message of 1 MiB of heap", Part.REWRITE, message, "heap");
        mean("Rewritten input, allReduce of 1 MiB of heap on 2 ranks", Part.REWRITE, allReduce, "heap");
        mean("TCP on loopback, message of 1 MiB of heap", Part.NETWORK, message, "tcp heap");
        mean("Aeron on loopback, message of 1 MiB of heap", Part.NETWORK, message, "aeron heap");
    }

    private List<Cell> cells(Part part) {
        Ratios ratios = parts.get(part);
        return ratios == null ? List.of() : ratios.cells();
    }

    private void mean(String title, Part part, Predicate<Cell> cells, String variant) {
        Ratios ratios = parts.get(part);
        if (ratios == null) return;
        row(
                title + ratios.mark(cells),
                mode -> Ratios.figure(Ratios.geometricMean(select(ratios, cells, mode, variant))));
    }

    /** A side's name is its mode and then its variant; an empty variant stands for all. */
    private static List<Ratio> select(Ratios ratios, Predicate<Cell> cells, Mode mode, String variant) {
        List<String> sides = ratios.ours().stream()
                .filter(side -> variant.isEmpty() ? side.startsWith(mode + " ") : side.equals(mode + " " + variant))
                .toList();
        return ratios.select(cells, sides);
    }

    private void row(String title, Function<Mode, String> figure) {
        List<String> figures = Stream.of(Mode.values()).map(figure).toList();
        if (!figures.stream().allMatch("-"::equals))
            text.append("| " + title + " | " + String.join(" | ", figures) + " |\n");
    }
}
