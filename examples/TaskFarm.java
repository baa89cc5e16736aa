import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.RankFailedException;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import io.rankwire.Status;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.stream.IntStream;

/**
 * Counts primes on a farm that loses a worker: {@code jrun -n 4 examples/TaskFarm.java}. The worker halts with status 0.
 * For a job to outlive one that crashes or is killed, add {@code --on-failure continue}.
 */
public class TaskFarm {
    private static final int TASKS = 100;
    private static final int TASK_LENGTH = 10_000;
    private static final int PRIMES_BELOW_A_MILLION = 78_498;

    /** A worker's answer has its task as the tag, so its first message needs another. */
    private static final int HELLO = TASKS;

    private static final int STOP = -1;

    public static void main(String[] args) {
        try (Job job = Rankwire.join()) {
            Communicator farm = job.world();
            boolean doomed = farm.rank() > 0 && farm.rank() == farm.size() - 1;
            Map<Integer, Integer> results = new HashMap<>();
            while (true) {
                boolean finished = true;
                try {
                    if (farm.rank() == 0) lead(farm, results);
                    else work(farm, doomed);
                } catch (RankFailedException e) {
                    farm.revoke();
                    finished = false;
                }
                if (farm.agree(finished)) break;
                farm = farm.shrink();
            }
            if (farm.rank() != 0) return;
            int primes = results.values().stream().mapToInt(Integer::intValue).sum();
            if (primes != PRIMES_BELOW_A_MILLION) throw new AssertionError("counted " + primes + " primes");
            System.out.println(
                    primes + " primes, by " + farm.size() + " of " + job.world().size() + " ranks");
        }
    }

    /** Deals out the tasks that have no result yet, which after a loss include those that were under way. */
    static void lead(Communicator farm, Map<Integer, Integer> results) {
        Queue<Integer> open = new ArrayDeque<>(IntStream.range(0, TASKS).boxed().toList());
        open.removeAll(results.keySet());
        int[] answer = new int[1];
        for (int working = farm.size() - 1; working > 0; ) {
            Status status = farm.recv(Span.of(answer), Communicator.ANY_SOURCE, Communicator.ANY_TAG);
            if (status.tag() != HELLO) results.put(status.tag(), answer[0]);
            int task = open.isEmpty() ? STOP : open.remove();
            if (task == STOP) working--;
            farm.send(Span.of(new int[] {task}), status.source(), 0);
        }
        for (int task : open) results.put(task, countPrimes(task)); // Only if there is no worker.
    }

    static void work(Communicator farm, boolean doomed) {
        int[] task = new int[1];
        farm.send(Span.of(new int[1]), 0, HELLO);
        while (true) {
            farm.recv(Span.of(task), 0, 0);
            if (doomed) Runtime.getRuntime().halt(0);
            if (task[0] == STOP) return;
            farm.send(Span.of(new int[] {countPrimes(task[0])}), 0, task[0]);
        }
    }

    static int countPrimes(int task) {
        return (int) IntStream.range(Math.max(2, task * TASK_LENGTH), (task + 1) * TASK_LENGTH)
                .filter(number ->
                        IntStream.rangeClosed(2, (int) Math.sqrt(number)).noneMatch(factor -> number % factor == 0))
                .count();
    }
}
