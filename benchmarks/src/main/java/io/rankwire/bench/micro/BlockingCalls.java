package io.rankwire.bench.micro;

import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.JoinOptions;
import io.rankwire.Rankwire;
import io.rankwire.bench.Case;
import io.rankwire.bench.Element;
import io.rankwire.bench.Memory;
import io.rankwire.bench.Operation;
import io.rankwire.bench.Reduction;
import io.rankwire.bench.Workload;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Blocking calls between two ranks of this JVM over shared memory, for {@code -prof gc}, which counts what both
 * allocate. One run of {@code latency} has two receives, and so two statuses.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 2, time = 1)
@SuppressWarnings("NullAway.Init")
public class BlockingCalls {
    @Param({"LATENCY", "BCAST", "ALLREDUCE", "REDUCE", "ALLGATHER", "SCAN"})
    public Operation operation;

    @Param({"2", "100000"})
    public int count;

    @Param("HEAP")
    public Memory memory;

    private Job job;
    private Workload workload;
    private CompletableFuture<Void> partner;

    @Setup
    public void join() {
        String token = Rankwire.newJoinToken();
        partner = CompletableFuture.runAsync(
                () -> follow(token), task -> Thread.ofPlatform().daemon().start(task));
        job = Rankwire.join(JoinOptions.defaults().token(token, 0, 2));
        workload = workload(job.world());
    }

    /** The partner runs until it finds this rank gone. */
    @TearDown
    public void close() {
        job.close();
        partner.exceptionally(_ -> null).join();
    }

    @Benchmark
    public void call() {
        workload.run();
    }

    private void follow(String token) {
        try (Job other = Rankwire.join(JoinOptions.defaults().token(token, 1, 2))) {
            Workload same = workload(other.world());
            while (!Thread.currentThread().isInterrupted()) same.run();
        }
    }

    private Workload workload(Communicator world) {
        return new Workload(
                world, new Case(operation, count, Element.FLOAT, Reduction.SUM, Case.ROTATING, memory, false));
    }
}
