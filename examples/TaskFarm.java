import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.RankFailedException;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Counts primes on a farm whose workers come and go, while the others work on: {@code jrun -n 4 examples/TaskFarm.java}.
 * {@code jrun --join JOB -n 2 examples/TaskFarm.java} adds two. With {@code jrun -n 4 --on-failure replace
 * examples/TaskFarm.java crash}, one dies with a task in its hands, and a new one is taken in.
 */
public class TaskFarm {
    private static final int TASKS = 100;
    private static final int TASK_LENGTH = 10_000;
    private static final int PRIMES_BELOW_A_MILLION = 78_498;
    private static final int STOP = -1;

    private final Queue<Integer> open =
            new ConcurrentLinkedQueue<>(IntStream.range(0, TASKS).boxed().toList());
    private final Map<Integer, Integer> results = new ConcurrentHashMap<>();
    private final AtomicInteger lost = new AtomicInteger();
    private int newcomers;

    public static void main(String[] args) {
        try (Job job = Rankwire.join()) {
            Communicator world = job.world();
            boolean doomed = List.of(args).contains("crash") && !job.joinedLate() && world.rank() == 1;
            if (world.rank() == 0) new TaskFarm().lead(world);
            else work(world, doomed);
        }
    }

    void lead(Communicator world) {
        // The leader grows a communicator of its own, so no worker has to stop for that.
        Communicator door = world.subset(world.group().select(0));
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            hire(world, threads);
            for (int patience = 1_000; results.size() < TASKS || (lost.get() > newcomers && patience-- > 0); ) {
                Communicator grown = door.grow(Duration.ofMillis(10));
                newcomers += grown.size() - 1;
                hire(grown, threads);
                Integer task = open.poll(); // The leader's share, which is all if no worker is left.
                if (task != null) results.put(task, countPrimes(task));
            }
        }
        int primes = results.values().stream().mapToInt(Integer::intValue).sum();
        if (primes != PRIMES_BELOW_A_MILLION) throw new AssertionError("counted " + primes + " primes");
        System.out.println(primes + " primes; workers lost: " + lost + ", taken in: " + newcomers);
    }

    /** Gives each worker its first task, and a thread that gives it the rest. */
    void hire(Communicator farm, ExecutorService threads) {
        for (int worker = 1; worker < farm.size(); worker++) {
            int hired = worker;
            Integer first = open.poll();
            threads.execute(() -> serve(farm, hired, first));
        }
    }

    /** A lost worker fails only the calls that name it. */
    void serve(Communicator farm, int worker, Integer first) {
        Integer task = first;
        try {
            for (int[] answer = new int[1]; task != null; task = open.poll()) {
                farm.sendRecv(Span.of(new int[] {task}), worker, Span.of(answer), worker, 0);
                results.put(task, answer[0]);
            }
            farm.send(Span.of(new int[] {STOP}), worker, 0);
        } catch (RankFailedException e) {
            lost.incrementAndGet();
            if (task != null) open.add(task);
        }
    }

    static void work(Communicator farm, boolean doomed) {
        int[] task = new int[1];
        for (farm.recv(Span.of(task), 0, 0); task[0] != STOP; farm.recv(Span.of(task), 0, 0)) {
            if (doomed) Runtime.getRuntime().halt(9);
            farm.send(Span.of(new int[] {countPrimes(task[0])}), 0, 0);
        }
    }

    static int countPrimes(int task) {
        return (int) IntStream.range(Math.max(2, task * TASK_LENGTH), (task + 1) * TASK_LENGTH)
                .filter(number ->
                        IntStream.rangeClosed(2, (int) Math.sqrt(number)).noneMatch(factor -> number % factor == 0))
                .count();
    }
}
