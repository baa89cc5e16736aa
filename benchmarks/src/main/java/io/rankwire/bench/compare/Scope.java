package io.rankwire.bench.compare;

import io.rankwire.bench.Memory;
import io.rankwire.bench.Operation;
import io.rankwire.internal.settings.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How much each part measures: what the options say, or else the part's own choice for the full or the short form. */
final class Scope {
    private static final List<String> COLLECTIVES =
            List.of("barrier", "bcast", "allreduce", "allgather", "reducescatter", "alltoall");

    @Option(names = "--short", description = "Fewer sizes and rounds: some six minutes for all parts on two cores.")
    boolean brief;

    @Option(names = "--ranks", split = ",", description = "Numbers of ranks. Latency and bandwidth run on 2 only.")
    private @Nullable List<Integer> ranks;

    @Option(names = "--operations", split = ",", description = "Of those that mpi_baseline.c has.")
    private @Nullable List<String> operations;

    @Option(names = "--sizes", split = ",", description = "Multiples of 4 bytes.")
    private @Nullable List<String> sizes;

    @Option(names = "--memory", split = ",", description = "Where Rankwire's data lies: heap, native.")
    private @Nullable List<Memory> memories;

    @Option(names = "--rounds", description = "Each cell is the median of so many.")
    private @Nullable Integer rounds;

    int rounds(Part part) {
        if (rounds != null) return rounds;
        return switch (part) {
            case JOBS -> brief ? 3 : 9;
            case CURVE -> brief ? 1 : 5;
            case EARLY -> 5; // More would be a warm-up themselves.
            default -> brief ? 5 : 15;
        };
    }

    List<Integer> ranks(Part part) {
        if (ranks != null) return ranks;
        return switch (part) {
            case JOBS, CURVE -> List.of(16, 2);
            case EARLY -> List.of(16);
            case GRID -> List.of(2, 4, 16);
            default -> brief ? List.of(2) : List.of(2, 4);
        };
    }

    List<Memory> memories(Part part, int count) {
        if (part == Part.JOBS || part == Part.CURVE) return List.of(Memory.HEAP);
        if (memories != null) return memories;
        boolean both = part != Part.EARLY && (!brief || (part == Part.GRID && count == 2));
        return both ? Memory.ON_HOST : List.of(Memory.HEAP);
    }

    List<Cell> cells(Part part, int count) {
        if (part == Part.JOBS) {
            var small = new Cell("allreduce", count, 8, 20_000);
            if (count == 2) return List.of(small);
            return List.of(small, new Cell("allreduce", count, 64 << 10, 1000), new Cell("start and end", count, 0, 0));
        }
        if (part == Part.CURVE) return List.of(new Cell("allreduce", count, 8, count == 2 ? 1 << 20 : 1 << 16));
        List<Cell> cells = new ArrayList<>();
        for (String name : Objects.requireNonNullElse(operations, operations(part))) {
            Operation operation = Operation.named(name);
            if (count != 2 && operation.isPointToPoint()) continue;
            List<String> chosen = Objects.requireNonNullElse(sizes, sizes(part, count));
            for (String size : operation == Operation.BARRIER ? List.of("0") : chosen)
                cells.add(new Cell(operation.toString(), count, Values.bytes(size)));
        }
        return cells;
    }

    private static List<String> operations(Part part) {
        if (part == Part.EARLY) return COLLECTIVES;
        if (part != Part.GRID) return List.of("latency", "allreduce");
        List<String> all = new ArrayList<>(List.of("latency", "bandwidth"));
        all.addAll(COLLECTIVES);
        return all;
    }

    /** Some lie between powers of two, and just past thresholds. */
    private List<String> sizes(Part part, int count) {
        if (part == Part.EARLY) return List.of("8", "1K", "24K");
        if (part == Part.REWRITE) return brief ? List.of("66K", "1M") : List.of("4K", "66K", "200K", "1M", "16M");
        if (part == Part.NETWORK) return brief ? List.of("8", "1M") : List.of("8", "1M", "16M");
        if (count == 2)
            return brief
                    ? List.of("8", "4K", "66K", "1M")
                    : List.of("8", "256", "4K", "24K", "66K", "200K", "1M", "16M");
        return brief ? List.of("8", "24K", "200K") : List.of("8", "1K", "24K", "200K", "1M");
    }
}
