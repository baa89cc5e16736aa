import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.Rankwire;

/** Integrates 4 / (1 + x²) from 0 to 1. Each rank takes every size-th strip: {@code jrun -n 16 examples/Pi.java}. */
public class Pi {
    private static final int STRIPS = 10_000_000;

    public static void main(String[] args) {
        try (Job job = Rankwire.join()) {
            Communicator world = job.world();
            double area = 0;
            for (int strip = world.rank(); strip < STRIPS; strip += world.size()) {
                double x = (strip + 0.5) / STRIPS;
                area += 4 / (1 + x * x) / STRIPS;
            }
            double pi = world.allReduce(area, Op.SUM);
            if (Math.abs(pi - Math.PI) > 1e-9) throw new AssertionError("pi came out as " + pi);
            if (world.rank() == 0) System.out.println("pi is about " + (float) pi + ", by " + world.size() + " ranks");
        }
    }
}
