package io.rankwire.bench.compare;

import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import java.util.Arrays;

/**
 * A plain program that passes a barrier and makes some allReduces: {@code job|curve CALLS BYTES}. For {@code curve}, rank
 * 0 then prints the microseconds per call of the first call, the second, the next two, the next four, and so on.
 */
public final class WholeJob {
    private WholeJob() {}

    public static void main(String[] args) {
        int calls = Integer.parseInt(args[1]);
        float[] values = new float[Integer.parseInt(args[2]) / Float.BYTES];
        float[] sums = new float[values.length];
        Arrays.fill(values, 1);
        double[] microseconds = new double[Integer.SIZE];
        int stages = 0;
        try (Job job = Rankwire.join()) {
            Communicator world = job.world();
            Span input = Span.of(values);
            Span output = Span.of(sums);
            world.barrier();
            for (int made = 0; made < calls; stages++) {
                int batch = Math.clamp(made, 1, calls - made);
                long startNs = System.nanoTime();
                for (int i = 0; i < batch; i++) world.allReduce(input, output, Op.SUM);
                microseconds[stages] = (double) (System.nanoTime() - startNs) / 1e3 / batch;
                made += batch;
            }
            if (calls > 0 && (int) sums[sums.length - 1] != world.size()) throw new AssertionError("a wrong sum");
            if (args[0].equals("curve") && world.rank() == 0) {
                for (int i = 0; i < stages; i++) System.out.println(microseconds[i]);
            }
        }
    }
}
