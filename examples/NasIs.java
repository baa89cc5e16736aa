import io.rankwire.Blocks;
import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** The NAS Parallel Benchmarks' IS, which ranks integer keys: {@code jrun -n 2 examples/NasIs.java A}. */
public class NasIs {
    private static final long MULTIPLIER = 1_220_703_125; // 5^13
    private static final long MASK = (1L << 46) - 1;
    private static final int LOG_BUCKETS = 6;
    private static final int BUCKETS = 1 << LOG_BUCKETS;
    private static final int ITERATIONS = 10;

    /** A test key's index, and its rank in iteration i as NASA publishes it in NPB 3.4: {@code base + sign * i}. */
    record Check(int index, int base, int sign) {}

    record Problem(int logKeys, int logMaxKey, List<Check> checks) {}

    private static final Map<String, Problem> PROBLEMS = Map.of(
            "S", problem(16, 11, 48427, 0, 1, 17148, 18, 1, 23627, 346, 1, 62548, 64917, -1, 4431, 65463, -1),
            "W",
                    problem(
                            20, 16, 357773, 1247, 1, 934767, 11696, 1, 875723, 1039987, -1, 898999, 1043896, -1, 404505,
                            1048018, -1),
            "A",
                    problem(
                            23, 19, 2112377, 103, 1, 662041, 17522, 1, 5336171, 123927, 1, 3642833, 8288933, -1,
                            4250760, 8388265, -1));

    private final Communicator world;
    private final Problem problem;
    private final int first;
    private final int[] keys;
    private final int[] outgoing;

    /** The keys of this rank's buckets, and for each value how many of them are smaller. */
    private int[] incoming = {};

    private int received;
    private final int[] smaller;

    NasIs(Communicator world, Problem problem) {
        this.world = world;
        this.problem = problem;
        Blocks shares = Blocks.even(1L << problem.logKeys, world.size());
        first = (int) shares.offset(world.rank());
        keys = new int[(int) shares.count(world.rank())];
        outgoing = new int[keys.length];
        smaller = new int[(1 << problem.logMaxKey) + 1];
        BigInteger jump =
                BigInteger.valueOf(MULTIPLIER).modPow(BigInteger.valueOf(4L * first), BigInteger.valueOf(MASK + 1));
        long state = (314_159_265 * jump.longValue()) & MASK;
        for (int i = 0; i < keys.length; i++) {
            long sum = 0;
            for (int draw = 0; draw < 4; draw++) {
                state = (state * MULTIPLIER) & MASK;
                sum += state;
            }
            keys[i] = (int) (sum >> (48 - problem.logMaxKey));
        }
    }

    public static void main(String[] args) {
        String name = args.length == 0 ? "S" : args[0].toUpperCase(Locale.ROOT);
        Problem problem = PROBLEMS.get(name);
        if (problem == null) throw new IllegalArgumentException("the class is S, W or A, not " + name);
        try (Job job = Rankwire.join()) {
            Communicator world = job.world();
            var sort = new NasIs(world, problem);
            int[] ranks = sort.rank(1); // The benchmark leaves one pass untimed.
            boolean right = true;
            world.barrier();
            long startNs = System.nanoTime();
            for (int iteration = 1; iteration <= ITERATIONS; iteration++) {
                ranks = sort.rank(iteration);
                for (int i = 0; i < ranks.length; i++) {
                    Check check = problem.checks.get(i);
                    right &= ranks[i] == check.base + check.sign * iteration;
                }
            }
            double seconds = (System.nanoTime() - startNs) / 1e9;
            right &= sort.endsSorted();
            if (world.rank() != 0) return;
            System.out.printf(Locale.ROOT, "IS class %s, %d ranks, %.3f s%n", name, world.size(), seconds);
            System.out.println("ranks " + Arrays.toString(ranks));
            if (!right) throw new AssertionError("the ranks are not NASA's, or the keys are not sorted");
            System.out.println("VERIFIED");
        }
    }

    /** Ranks all keys, and returns the ranks of the test keys. */
    int[] rank(int iteration) {
        set(iteration, iteration);
        set(iteration + ITERATIONS, (1 << problem.logMaxKey) - iteration);
        int shift = problem.logMaxKey - LOG_BUCKETS;
        int[] own = new int[BUCKETS + 1];
        count(keys, keys.length, shift, own);
        int[] all = new int[own.length];
        world.allReduce(Span.of(own), Span.of(all), Op.SUM);
        accumulate(own, 0, BUCKETS);
        accumulate(all, 0, BUCKETS);

        // Each rank gets a run of buckets with about as many keys as the others'.
        int[] bounds = new int[world.size() + 1];
        int[] sendCounts = new int[world.size()];
        for (int rank = 0, bucket = 0; rank < world.size(); rank++) {
            long share = (rank + 1L) * all[BUCKETS] / world.size();
            while (bucket < BUCKETS && all[bucket] + all[bucket + 1] <= 2 * share) bucket++;
            bounds[rank + 1] = bucket;
            sendCounts[rank] = own[bucket] - own[bounds[rank]];
        }
        distribute(shift, own);
        int[] receiveCounts = new int[world.size()];
        world.allToAll(Span.of(sendCounts), Span.of(receiveCounts));
        received = Arrays.stream(receiveCounts).sum();
        if (incoming.length < received) incoming = new int[received + received / 8];
        world.allToAll(Span.of(outgoing), Blocks.of(sendCounts), Span.of(incoming), Blocks.of(receiveCounts));

        int low = bounds[world.rank()] << shift;
        int high = bounds[world.rank() + 1] << shift;
        Arrays.fill(smaller, low, high + 1, 0);
        count(incoming, received, 0, smaller);
        accumulate(smaller, low, high);

        int[] tested = problem.checks.stream()
                .mapToInt(check -> has(check.index) ? keys[check.index - first] : 0)
                .toArray();
        world.allReduce(Span.of(tested), Op.SUM);
        int before = all[bounds[world.rank()]];
        int[] ranks = Arrays.stream(tested)
                .map(key -> key >= low && key < high ? before + smaller[key] : 0)
                .toArray();
        world.allReduce(Span.of(ranks), Op.SUM);
        return ranks;
    }

    /** Puts each key where its rank says, and checks the order here and against the ranks before. */
    boolean endsSorted() {
        int[] sorted = new int[received];
        for (int i = 0; i < received; i++) sorted[smaller[incoming[i]]++] = incoming[i];
        int[] previous = {0};
        world.exclusiveScan(Span.of(new int[] {received == 0 ? 0 : sorted[received - 1]}), Span.of(previous), Op.MAX);
        boolean ordered =
                IntStream.range(0, received).allMatch(i -> (i == 0 ? previous[0] : sorted[i - 1]) <= sorted[i]);
        return world.allReduce(ordered, Op.AND) && world.allReduce(received, Op.SUM) == 1 << problem.logKeys;
    }

    private static void count(int[] values, int length, int shift, int[] counts) {
        for (int i = 0; i < length; i++) counts[(values[i] >> shift) + 1]++;
    }

    private static void accumulate(int[] counts, int from, int to) {
        for (int i = from; i < to; i++) counts[i + 1] += counts[i];
    }

    private void distribute(int shift, int[] starts) {
        for (int key : keys) outgoing[starts[key >> shift]++] = key;
    }

    private boolean has(int index) {
        return index >= first && index < first + keys.length;
    }

    private void set(int index, int key) {
        if (has(index)) keys[index - first] = key;
    }

    private static Problem problem(int logKeys, int logMaxKey, int... checks) {
        List<Check> list = IntStream.range(0, checks.length / 3)
                .mapToObj(i -> new Check(checks[3 * i], checks[3 * i + 1], checks[3 * i + 2]))
                .toList();
        return new Problem(logKeys, logMaxKey, list);
    }
}
