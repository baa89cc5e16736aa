package io.rankwire.bench;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.rankwire.Communicator;
import io.rankwire.Op;
import io.rankwire.Request;
import io.rankwire.Span;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** One rank's buffers for a case: runs the operation, and checks what it gives. */
public final class Workload implements Runnable {
    private static final int CACHE_LINE = 64;
    private static final Span ACKNOWLEDGEMENT = Span.of(new byte[0]);

    private final Communicator world;
    private final Case subject;
    private final int rank;
    private final int ranks;
    private final Op op;
    private final Span input;
    private final Span output;
    private final List<Request> window = new ArrayList<>(Operation.WINDOW);
    private final List<Span> allocated = new ArrayList<>();
    private int root;

    public Workload(Communicator world, Case subject) {
        this.world = world;
        this.subject = subject;
        this.rank = world.rank();
        this.ranks = world.size();
        this.op = subject.reduction().op();
        this.root = Math.max(0, subject.root());
        Operation operation = subject.operation();
        boolean gathers = operation == Operation.GATHER || operation == Operation.ALLGATHER;
        boolean scatters = operation == Operation.SCATTER || operation == Operation.REDUCESCATTER;
        long count = subject.count();
        Span whole = allocate(operation.hasBlocks() ? count * ranks : count);
        Span other;
        if (gathers || scatters) other = subject.inPlace() ? whole.slice(count * rank, count) : allocate(count);
        else other = subject.inPlace() ? whole : allocate(whole.count());
        input = gathers ? other : whole;
        output = gathers ? whole : other;
        fill();
    }

    private Workload(Communicator world, Workload model) {
        this.world = world;
        subject = model.subject;
        rank = model.rank;
        ranks = model.ranks;
        op = model.op;
        root = Math.max(0, subject.root());
        input = model.input;
        output = model.output;
    }

    /** The same work in the same buffers, on a dup of its communicator. */
    public Workload on(Communicator copy) {
        return new Workload(copy, this);
    }

    @Override
    public void run() {
        switch (subject.operation()) {
            case LATENCY -> pingPong();
            case BANDWIDTH -> stream();
            case BARRIER -> world.barrier();
            case BCAST -> world.bcast(rank == root ? input : output, root);
            case REDUCE -> world.reduce(input, output, op, root);
            case ALLREDUCE -> world.allReduce(input, output, op);
            case GATHER -> world.gather(input, output, root);
            case SCATTER -> world.scatter(input, output, root);
            case ALLGATHER -> world.allGather(input, output);
            case REDUCESCATTER -> world.reduceScatter(input, output, op);
            case ALLTOALL -> world.allToAll(input, output);
            case SCAN -> world.scan(input, output, op);
            case EXSCAN -> world.exclusiveScan(input, output, op);
        }
        if (subject.root() == Case.ROTATING && ++root == ranks) root = 0;
    }

    /** The same runs, each after a write to every cache line of the input, as a program's own computing would make. */
    public Runnable rewriting() {
        MemorySegment memory = input.segment();
        return new Runnable() {
            private byte turn;

            @Override
            public void run() {
                turn++;
                for (long at = 0; at < memory.byteSize(); at += CACHE_LINE) memory.set(JAVA_BYTE, at, turn);
                Workload.this.run();
            }
        };
    }

    /** Runs once on fresh data, and counts the wrong elements of all ranks. */
    public long countWrong() {
        fill();
        int usedRoot = root;
        run();
        long wrong = 0;
        if (receives(usedRoot)) {
            Span copy = onHost(output);
            if (!copy.equals(output)) output.copyTo(copy);
            MemorySegment result = copy.segment();
            for (long i = 0; i < output.count(); i++) {
                if (!subject.element().holds(result, i, expected(i, usedRoot))) wrong++;
            }
        }
        return world.allReduce(wrong, Op.SUM);
    }

    /** Ends its use. */
    public void free() {
        for (Span span : allocated) subject.memory().free(world.job(), span);
    }

    private void pingPong() {
        if (rank == 0) {
            world.send(input, 1, 0);
            world.recv(output, 1, 0);
        } else if (rank == 1) {
            world.recv(output, 0, 0);
            world.send(input, 0, 0);
        }
    }

    private void stream() {
        if (rank > 1) return;
        window.clear();
        for (int i = 0; i < Operation.WINDOW; i++) {
            window.add(rank == 0 ? world.sendAsync(input, 1, 0) : world.recvAsync(output, 0, 0));
        }
        Request.awaitAll(window);
        if (rank == 0) world.recv(ACKNOWLEDGEMENT, 1, 1);
        else world.send(ACKNOWLEDGEMENT, 0, 1);
    }

    private Span allocate(long count) {
        allocated.add(subject.memory().allocate(world.job(), subject.element().type, count));
        return allocated.getLast();
    }

    /** The span itself, or room for a copy if it is on a GPU. */
    private Span onHost(Span span) {
        return subject.memory() == Memory.CUDA ? world.job().allocate(span.type(), span.count()) : span;
    }

    private void fill() {
        Span zeros = onHost(output);
        zeros.segment().fill((byte) 0);
        if (!zeros.equals(output)) zeros.copyTo(output);
        Span values = onHost(input);
        MemorySegment memory = values.segment();
        boolean reduces = subject.operation().reduces();
        for (long i = 0; i < input.count(); i++) {
            subject.element()
                    .set(memory, i, reduces ? subject.reduction().contribution(rank, ranks, i) : moved(rank, i));
        }
        if (!values.equals(input)) values.copyTo(input);
    }

    private boolean receives(int usedRoot) {
        return switch (subject.operation()) {
            case LATENCY -> rank <= 1;
            case BANDWIDTH -> rank == 1;
            case BARRIER -> false;
            case BCAST -> rank != usedRoot;
            case REDUCE, GATHER -> rank == usedRoot;
            case EXSCAN -> rank > 0;
            default -> true;
        };
    }

    private double expected(long index, int usedRoot) {
        long count = subject.count();
        Reduction reduction = subject.reduction();
        return switch (subject.operation()) {
            case LATENCY, BANDWIDTH -> moved(1 - rank, index);
            case BARRIER, BCAST -> moved(usedRoot, index);
            case REDUCE, ALLREDUCE -> reduction.result(ranks, ranks, index);
            case GATHER, ALLGATHER -> moved((int) (index / count), index % count);
            case SCATTER -> moved(usedRoot, rank * count + index);
            case REDUCESCATTER -> reduction.result(ranks, ranks, rank * count + index);
            case ALLTOALL -> moved((int) (index / count), rank * count + index % count);
            case SCAN -> reduction.result(rank + 1, ranks, index);
            case EXSCAN -> reduction.result(rank, ranks, index);
        };
    }

    private static double moved(int sender, long index) {
        return (double) (1 + (7L * sender + index) % 113);
    }
}
