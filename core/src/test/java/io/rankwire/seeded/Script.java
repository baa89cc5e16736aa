package io.rankwire.seeded;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.Blocks;
import io.rankwire.CollectiveMismatchException;
import io.rankwire.Communicator;
import io.rankwire.Group;
import io.rankwire.Op;
import io.rankwire.RankFailedException;
import io.rankwire.Request;
import io.rankwire.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** A fault-tolerant program of seeded steps, each of which checks its own data. All ranks draw the same steps. */
final class Script {
    private static final int STEPS = 6;

    private final long seed;
    private final boolean faults;

    /** What all survivors must agree on. */
    final List<String> history = new ArrayList<>();

    Script(long seed, boolean faults) {
        this.seed = seed;
        this.faults = faults;
    }

    void run(Communicator world) {
        Communicator comm = world;
        Group everyone = world.group();
        for (int step = 0, attempt = 0; step < STEPS; attempt++) {
            var random = new SplittableRandom(seed * 1000 + attempt);
            boolean mismatch = comm.size() > 1 && random.nextInt(20) == 0;
            boolean messages = !mismatch && random.nextBoolean();
            boolean succeeded = false;
            try {
                if (mismatch) mismatch(comm, random);
                for (int tag = 0; tag < 3; tag++) {
                    if (messages && random.nextBoolean()) exchange(comm, random, tag);
                    else collective(comm, random);
                }
                succeeded = true;
            } catch (CollectiveMismatchException e) {
                if (!mismatch) throw e;
            } catch (RankFailedException e) {
                if (!faults) throw e;
                // Collectives must pass a loss on by themselves.
                if (messages) comm.revoke();
            }
            if (comm.agree(succeeded)) {
                step++;
                if (random.nextInt(4) == 0) comm = replace(comm, tryDup(comm));
            } else {
                comm = replace(comm, comm.shrink());
            }
            Group members = comm.group();
            history.add(step + ": "
                    + IntStream.range(0, comm.size())
                            .mapToObj(member -> members.translate(member, everyone))
                            .toList());
        }
    }

    private static Communicator replace(Communicator old, Communicator next) {
        if (!next.equals(old)) old.close();
        return next;
    }

    private Communicator tryDup(Communicator comm) {
        Communicator copy = null;
        try {
            copy = comm.dup();
        } catch (RankFailedException e) {
            if (!faults) throw e;
        }
        return comm.agree(copy != null) ? copy : comm.shrink();
    }

    private static void mismatch(Communicator comm, SplittableRandom random) {
        boolean odd = comm.rank() == random.nextInt(comm.size());
        int count = count(random);
        switch (random.nextInt(4)) {
            case 0 -> comm.allReduce(Span.of(new int[odd ? count + 1 : count]), Op.SUM);
            case 1 -> comm.bcast(1, odd ? 1 : 0);
            case 2 -> comm.allReduce(1, odd ? Op.MIN : Op.MAX);
            default -> (odd ? comm.barrierAsync() : comm.bcastAsync(Span.of(new int[count]), 0)).await();
        }
        comm.barrier();
        throw new AssertionError("a mismatch went unnoticed");
    }

    /** Several messages of mixed sizes to one peer must arrive in order, whenever their receives are posted. */
    static void exchange(Communicator comm, SplittableRandom random, int tag) {
        int distance = random.nextInt(comm.size());
        int source = (comm.rank() + comm.size() - distance) % comm.size();
        int destination = (comm.rank() + distance) % comm.size();
        int[] counts = IntStream.generate(() -> count(random))
                .limit(random.nextInt(1, 8))
                .toArray();
        List<Request> sends = new ArrayList<>();
        for (int i = 0; i < counts.length; i++) {
            Span data = Span.of(values(comm.rank() + i, counts[i]));
            sends.add(
                    random.nextInt(4) == 0
                            ? comm.sendSyncAsync(data, destination, tag)
                            : comm.sendAsync(data, destination, tag));
        }
        for (int i = 0; i < counts.length; i++) {
            int from = random.nextInt(3) == 0 ? Communicator.ANY_SOURCE : source;
            if (random.nextInt(4) == 0)
                assertThat(comm.probe(from, tag).count()).isEqualTo(counts[i]);
            int[] data = new int[counts[i]];
            int wanted = from == source && random.nextBoolean() ? Communicator.ANY_TAG : tag;
            assertThat(comm.recv(Span.of(data), from, wanted).source()).isEqualTo(source);
            assertThat(data).isEqualTo(values(source + i, counts[i]));
        }
        Request.awaitAll(sends);
    }

    static void collective(Communicator comm, SplittableRandom random) {
        int size = comm.size();
        int rank = comm.rank();
        int count = count(random);
        int root = random.nextInt(size);
        int[] mine = values(rank, count);
        int[] whole = values(rank, count * size);
        int[] result = new int[count];
        int[] all = new int[count * size];
        Request overlapping = random.nextInt(4) == 0 ? comm.barrierAsync() : null;
        switch (random.nextInt(10)) {
            case 0 -> {
                comm.allReduce(Span.of(mine), Span.of(result), Op.SUM);
                check(result, i -> sum(size, i));
            }
            case 1 -> {
                comm.bcast(Span.of(mine), root);
                check(mine, i -> value(root, i));
            }
            case 2 -> {
                comm.reduceAsync(Span.of(mine), Span.of(result), Op.SUM, root).await();
                if (rank == root) check(result, i -> sum(size, i));
            }
            case 3 -> {
                comm.allGather(Span.of(mine), Span.of(all));
                check(all, i -> value(i / count, i % count));
            }
            case 4 -> {
                comm.reduceScatter(Span.of(whole), Span.of(result), Op.SUM);
                check(result, i -> sum(size, rank * count + i));
            }
            case 5 -> {
                comm.allToAll(Span.of(whole), Span.of(all));
                check(all, i -> value(i / count, rank * count + i % count));
            }
            case 6 -> {
                comm.gather(Span.of(mine), Span.of(all), root);
                if (rank == root) check(all, i -> value(i / count, i % count));
            }
            case 7 -> {
                comm.scatter(Span.of(whole), Span.of(result), root);
                check(result, i -> value(root, rank * count + i));
            }
            case 8 -> {
                Blocks blocks = Blocks.even(all.length, size);
                comm.allToAll(Span.of(whole), blocks, Span.of(all), blocks);
                check(all, i -> value(i / count, rank * count + i % count));
            }
            default -> {
                comm.scan(Span.of(mine), Span.of(result), Op.SUM);
                check(result, i -> sum(rank + 1, i));
            }
        }
        if (overlapping != null) overlapping.await();
    }

    private static int count(SplittableRandom random) {
        return random.nextInt(1 << random.nextInt(14));
    }

    private static int value(int rank, int index) {
        return (rank + 1) * 1_000_003 + index * (2 * rank + 1);
    }

    private static int sum(int ranks, int index) {
        int sum = 0;
        for (int rank = 0; rank < ranks; rank++) sum += value(rank, index);
        return sum;
    }

    private static int[] values(int rank, int count) {
        return IntStream.range(0, count).map(i -> value(rank, i)).toArray();
    }

    private static void check(int[] data, IntUnaryOperator expected) {
        for (int i = 0; i < data.length; i++) {
            if (data[i] != expected.applyAsInt(i)) throw new AssertionError("element " + i + " is wrong");
        }
    }
}
