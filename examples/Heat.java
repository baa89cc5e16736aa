import io.rankwire.Blocks;
import io.rankwire.Communicator;
import io.rankwire.Grid;
import io.rankwire.Job;
import io.rankwire.Persistent;
import io.rankwire.Rankwire;
import io.rankwire.Request;
import io.rankwire.Span;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;

/**
 * Heat spreads over a plate that is cut into tiles, each of which computes its inside while its edges travel:
 * {@code jrun -n 6 examples/Heat.java heat.png}.
 */
public class Heat {
    private static final int SIDE = 256;
    private static final int STEPS = 1000;

    /** A rank's rows and columns of the plate. */
    record Tile(int top, int rows, int left, int columns) {
        static Tile of(Grid grid, int rank) {
            int[] at = grid.coordinatesOf(rank);
            Blocks down = Blocks.even(SIDE, grid.size(0));
            Blocks across = Blocks.even(SIDE, grid.size(1));
            return new Tile((int) down.offset(at[0]), (int) down.count(at[0]), (int) across.offset(at[1]), (int)
                    across.count(at[1]));
        }

        /** That of its array, which has a halo. */
        long[] shape() {
            return new long[] {rows + 2L, columns + 2L};
        }

        /** Its cells in a flat matrix, where they start at a row and a column. */
        Span in(double[] matrix, long[] shape, int row, int column) {
            return Span.of(matrix).box(shape, new long[] {row, column}, new long[] {rows, columns});
        }
    }

    public static void main(String[] args) throws IOException {
        try (Job job = Rankwire.join()) {
            Communicator world = job.world();
            // Every tile needs a row, so past that many ranks the rest stand by.
            Communicator workers = world.split(world.rank() < SIDE ? 0 : 1, 0);
            Communicator alone = world.split(world.rank(), 0);
            if (world.rank() >= SIDE) return;
            double[] plate = simulate(workers);
            if (world.rank() != 0) return;
            if (!Arrays.equals(plate, simulate(alone))) throw new AssertionError("one rank gets another result");
            var file = new File(args.length > 0 ? args[0] : "heat.png");
            ImageIO.write(picture(plate), "png", file);
            System.out.println("wrote " + file + "; " + world.size() + " ranks match one");
        }
    }

    /** Returns the whole plate on rank 0. */
    static double[] simulate(Communicator comm) {
        try (Grid grid = Grid.of(comm, new int[2])) {
            Tile tile = Tile.of(grid, comm.rank());
            int width = tile.columns + 2;
            double[][] cells = new double[2][(tile.rows + 2) * width];
            for (int row = 1; row <= tile.rows; row++) {
                for (int column = 1; column <= tile.columns; column++) {
                    double distance = Math.hypot(tile.top + row - 110, tile.left + column - 140);
                    cells[0][row * width + column] = distance > 50 && distance < 90 ? 1 : 0;
                }
            }
            List<Persistent> halos = Arrays.stream(cells)
                    .map(now -> Persistent.of(() -> grid.exchangeHaloAsync(Span.of(now), tile.shape(), 1)))
                    .toList();
            for (int step = 0; step < STEPS; step++) {
                double[] now = cells[step % 2];
                double[] next = cells[1 - step % 2];
                Request halo = halos.get(step % 2).start();
                relax(now, next, width, 2, tile.rows - 1, 2, tile.columns - 1);
                halo.await();
                for (int row : new int[] {1, tile.rows}) relax(now, next, width, row, row, 1, tile.columns);
                for (int column : new int[] {1, tile.columns}) relax(now, next, width, 1, tile.rows, column, column);
            }
            Request sent = comm.sendAsync(tile.in(cells[STEPS % 2], tile.shape(), 1, 1), 0, 0);
            double[] plate = new double[SIDE * SIDE];
            for (int rank = 0; comm.rank() == 0 && rank < comm.size(); rank++) {
                Tile other = Tile.of(grid, rank);
                comm.recv(other.in(plate, new long[] {SIDE, SIDE}, other.top, other.left), rank, 0);
            }
            sent.await();
            return plate;
        }
    }

    static void relax(double[] now, double[] next, int width, int top, int bottom, int left, int right) {
        for (int row = top; row <= bottom; row++) {
            for (int at = row * width + left; at <= row * width + right; at++) {
                next[at] = 0.2 * (now[at] + now[at - 1] + now[at + 1] + now[at - width] + now[at + width]);
            }
        }
    }

    static BufferedImage picture(double[] plate) {
        var image = new BufferedImage(SIDE, SIDE, BufferedImage.TYPE_INT_RGB);
        double hottest = Arrays.stream(plate).max().orElseThrow();
        for (int at = 0; at < plate.length; at++) {
            float heat = (float) (plate[at] / hottest);
            image.setRGB(at % SIDE, at / SIDE, Color.HSBtoRGB(0.16f * heat * heat, 1 - 0.6f * heat * heat, heat));
        }
        return image;
    }
}
