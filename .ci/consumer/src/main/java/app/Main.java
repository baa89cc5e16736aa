package app;

import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.Rankwire;

/** Counts the ranks of a job of threads, and those of the job that it was started in. */
public class Main {
    public static void main(String[] args) {
        try (Job job = Rankwire.join()) {
            int processes = job.world().allReduce(1, Op.SUM);
            Rankwire.run(3, world -> {
                int threads = world.allReduce(1, Op.SUM);
                if (world.rank() == 0) System.out.println(threads + " threads, " + processes + " processes");
            });
        }
    }
}
