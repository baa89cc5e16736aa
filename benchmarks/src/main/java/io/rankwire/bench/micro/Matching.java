package io.rankwire.bench.micro;

import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.JoinOptions;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import io.rankwire.Status;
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

/** One message from a rank to itself, while many other messages and receives are pending under other tags. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init")
public class Matching {
    @Param({"0", "1000", "100000"})
    public int pending;

    private final Span data = Span.of(new long[1]);
    private Job job;
    private Communicator world;

    @Setup
    public void fillQueues() {
        job = Rankwire.join(JoinOptions.defaults());
        world = job.world();
        for (int i = 1; i <= pending; i++) {
            world.sendSyncAsync(data, 0, 2 * i);
            world.recvAsync(data, i % 2 == 0 ? 0 : Communicator.ANY_SOURCE, 2 * i + 1);
        }
    }

    @TearDown
    public void close() {
        job.close();
    }

    @Benchmark
    public Status exact() {
        world.send(data, 0, 0);
        return world.recv(data, 0, 0);
    }

    @Benchmark
    public Status earlyAndAnySource() {
        world.send(data, 0, 0);
        world.probe(0, 0);
        return world.recv(data, Communicator.ANY_SOURCE, 0);
    }
}
