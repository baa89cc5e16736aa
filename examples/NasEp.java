import io.rankwire.Blocks;
import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import java.math.BigInteger;
import java.util.Locale;

/** The NAS Parallel Benchmarks' EP, which sums Gaussian deviates: {@code jrun -n 2 examples/NasEp.java A}. */
public class NasEp {
    private static final long MULTIPLIER = 1_220_703_125; // 5^13
    private static final long MASK = (1L << 46) - 1;
    private static final int BATCH = 1 << 12;

    /** The classes, with the answers that NASA publishes in NPB 3.4. */
    enum Problem {
        S(24, -3.247834652034740e3, -6.958407078382297e3),
        W(25, -2.863319731645753e3, -6.320053679109499e3),
        A(28, -4.295875165629892e3, -1.580732573678431e4);

        final int logPairs;
        final double sumX;
        final double sumY;

        Problem(int logPairs, double sumX, double sumY) {
            this.logPairs = logPairs;
            this.sumX = sumX;
            this.sumY = sumY;
        }
    }

    public static void main(String[] args) {
        String name = args.length == 0 ? "S" : args[0].toUpperCase(Locale.ROOT);
        if (!name.matches("[SWA]")) throw new IllegalArgumentException("the class is S, W or A, not " + name);
        Problem problem = Problem.valueOf(name);
        try (Job job = Rankwire.join()) {
            Communicator world = job.world();
            Blocks batches = Blocks.even((1L << problem.logPairs) / BATCH, world.size());
            long state = skip(271_828_183, 2 * BATCH * batches.offset(world.rank()));
            double[] sums = new double[2];

            world.barrier();
            long startNs = System.nanoTime();
            for (long left = batches.count(world.rank()); left > 0; left--) state = addBatch(state, sums);
            world.allReduce(Span.of(sums), Op.SUM);
            double seconds = (System.nanoTime() - startNs) / 1e9;

            if (world.rank() != 0) return;
            System.out.printf(Locale.ROOT, "EP class %s, %d ranks, %.3f s%n", problem, world.size(), seconds);
            System.out.printf(Locale.ROOT, "sums %.15e %.15e%n", sums[0], sums[1]);
            boolean right =
                    Math.abs(sums[0] / problem.sumX - 1) <= 1e-8 && Math.abs(sums[1] / problem.sumY - 1) <= 1e-8;
            if (!right) throw new AssertionError("the sums are not NASA's");
            System.out.println("VERIFIED");
        }
    }

    /** Returns the generator's new state. */
    private static long addBatch(long seed, double[] sums) {
        long state = seed;
        double sumX = 0;
        double sumY = 0;
        for (int pair = 0; pair < BATCH; pair++) {
            state = (state * MULTIPLIER) & MASK;
            double x = 2 * (state * 0x1p-46) - 1;
            state = (state * MULTIPLIER) & MASK;
            double y = 2 * (state * 0x1p-46) - 1;
            double square = x * x + y * y;
            if (square > 1) continue;
            double scale = Math.sqrt(-2 * Math.log(square) / square);
            sumX += x * scale;
            sumY += y * scale;
        }
        sums[0] += sumX;
        sums[1] += sumY;
        return state;
    }

    /** The generator's state after so many draws. */
    private static long skip(long seed, long draws) {
        BigInteger factor =
                BigInteger.valueOf(MULTIPLIER).modPow(BigInteger.valueOf(draws), BigInteger.valueOf(MASK + 1));
        return (seed * factor.longValue()) & MASK;
    }
}
