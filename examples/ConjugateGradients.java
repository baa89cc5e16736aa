import io.rankwire.Blocks;
import io.rankwire.Codec;
import io.rankwire.Communicator;
import io.rankwire.Graph;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.Persistent;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Solves a sparse system whose rows are dealt out in blocks. Each rank fetches only the entries of the vector that its
 * rows name: {@code jrun -n 4 examples/ConjugateGradients.java}.
 */
public class ConjugateGradients {
    private static final int SIDE = 200;
    private static final int UNKNOWNS = SIDE * SIDE;

    /** One row of the matrix. */
    static final class Row {
        final int[] columns;
        final double[] values;

        /** Of the Laplacian on a square mesh. */
        Row(int row) {
            columns = IntStream.of(
                            row - SIDE,
                            row % SIDE == 0 ? -1 : row - 1,
                            row,
                            row % SIDE == SIDE - 1 ? -1 : row + 1,
                            row + SIDE)
                    .filter(column -> column >= 0 && column < UNKNOWNS)
                    .toArray();
            values = Arrays.stream(columns)
                    .mapToDouble(column -> column == row ? 4 : -1)
                    .toArray();
        }

        double times(double[] vector) {
            double sum = 0;
            for (int i = 0; i < columns.length; i++) sum += values[i] * vector[columns[i]];
            return sum;
        }
    }

    public static void main(String[] args) {
        try (Job job = Rankwire.join()) {
            Communicator world = job.world();
            Blocks shares = Blocks.even(UNKNOWNS, world.size());
            int first = (int) shares.offset(world.rank());
            int count = (int) shares.count(world.rank());
            Row[] rows =
                    IntStream.range(first, first + count).mapToObj(Row::new).toArray(Row[]::new);
            double[] truth = IntStream.range(0, UNKNOWNS)
                    .mapToDouble(i -> Math.sin(0.37 * i))
                    .toArray();

            double[] solution = new double[count];
            double[] residual =
                    Arrays.stream(rows).mapToDouble(row -> row.times(truth)).toArray();
            double[] product = new double[count];
            double[] direction = new double[UNKNOWNS];
            System.arraycopy(residual, 0, direction, first, count);
            Persistent fetch = planFetch(world, shares, rows, Span.of(direction));
            double norm = dot(world, residual, residual, 0);
            int steps = 0;
            for (; norm > 1e-20 && steps < UNKNOWNS; steps++) {
                fetch.start().await();
                Arrays.setAll(product, i -> rows[i].times(direction));
                double length = norm / dot(world, product, direction, first);
                for (int i = 0; i < count; i++) {
                    solution[i] += length * direction[first + i];
                    residual[i] -= length * product[i];
                }
                double previous = norm;
                norm = dot(world, residual, residual, 0);
                for (int i = 0; i < count; i++)
                    direction[first + i] = residual[i] + norm / previous * direction[first + i];
            }

            double own = IntStream.range(0, count)
                    .mapToDouble(i -> Math.abs(solution[i] - truth[first + i]))
                    .max()
                    .orElse(0);
            double error = world.allReduce(own, Op.MAX);
            if (!(error < 1e-7)) throw new AssertionError("the solution is off by " + error);
            if (world.rank() == 0) System.out.printf(Locale.ROOT, "solved in %d steps, to within %.1e%n", steps, error);
        }
    }

    static double dot(Communicator world, double[] own, double[] other, int offset) {
        double sum = 0;
        for (int i = 0; i < own.length; i++) sum += own[i] * other[offset + i];
        return world.allReduce(sum, Op.SUM);
    }

    /** Works out who needs which entries, and returns the exchange that brings them to their places in the vector. */
    static Persistent planFetch(Communicator world, Blocks shares, Row[] rows, Span vector) {
        int rank = world.rank();
        long[] named = Arrays.stream(rows)
                .flatMapToInt(row -> Arrays.stream(row.columns))
                .asLongStream()
                .distinct()
                .toArray();
        List<long[]> needs = world.allGather(ownedBy(named, shares, rank, false), Codec.LONGS);
        List<long[]> incoming = IntStream.range(0, world.size())
                .mapToObj(other -> ownedBy(needs.get(rank), shares, other, true))
                .toList();
        List<long[]> outgoing = needs.stream()
                .map(wanted -> ownedBy(wanted, shares, rank, true))
                .toList();
        Graph graph = Graph.of(world, ranksWithAny(incoming), ranksWithAny(outgoing));
        return Persistent.of(() -> graph.allToAllAsync(views(vector, outgoing), views(vector, incoming)));
    }

    static long[] ownedBy(long[] indices, Blocks shares, int rank, boolean owned) {
        long first = shares.offset(rank);
        return Arrays.stream(indices)
                .filter(i -> (i >= first && i < first + shares.count(rank)) == owned)
                .sorted()
                .toArray();
    }

    static int[] ranksWithAny(List<long[]> indicesByRank) {
        return IntStream.range(0, indicesByRank.size())
                .filter(rank -> indicesByRank.get(rank).length > 0)
                .toArray();
    }

    static List<Span> views(Span vector, List<long[]> indicesByRank) {
        return indicesByRank.stream()
                .filter(indices -> indices.length > 0)
                .map(indices -> vector.indexed(
                        Blocks.at(indices, Arrays.stream(indices).map(_ -> 1).toArray())))
                .toList();
    }
}
