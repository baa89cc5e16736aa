package io.rankwire.mpi.internal;

import io.rankwire.Bridge;
import io.rankwire.Communicator;
import io.rankwire.Group;
import io.rankwire.Job;
import io.rankwire.RankFailedException;
import io.rankwire.Rankwire;
import io.rankwire.RankwireException;
import io.rankwire.Request;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A rank's time between {@code Init} and {@code Finalize}. */
public final class Session {
    public final Dialect dialect;
    public final Job job = Rankwire.join();
    public final SendBuffer sendBuffer;
    public final Channel world;
    public final Channel self;

    /** The intercommunicators from ports and spawning that have not been freed. */
    final Set<Channel> links = ConcurrentHashMap.newKeySet();

    private final Thread mainThread = Thread.currentThread();
    private final Communicator signals;
    private final AtomicInteger nextSignal = new AtomicInteger();

    /** One that comes {@code again}, after {@link #pause}, gets none of the earlier one's messages. */
    public Session(Dialect dialect, boolean again) {
        this.dialect = dialect;
        sendBuffer = new SendBuffer(dialect.unbufferedBytes());
        Communicator all = again ? job.world().dup() : job.world();
        Communicator alone = all.subset(all.group().select(all.rank()));
        signals = alone.dup();
        world = new Channel(this, all, null, null);
        self = new Channel(this, alone, null, null);
    }

    public boolean isMainThread() {
        return Thread.currentThread().equals(mainThread);
    }

    public Group emptyGroup() {
        return job.world().group().select();
    }

    /** Once all ranks are here, every message that will ever be received has been, buffered and freed ones too. */
    public void finish() {
        try (job) {
            world.local.barrier();
            for (Pending farewell :
                    List.copyOf(links).stream().map(Session::farewell).toList()) {
                try {
                    farewell.await();
                } catch (RankFailedException gone) {
                    // The other side has freed its end, and left.
                }
            }
        }
    }

    /** Waits as {@link #finish} does, but leaves the job open, since a process can join it only once. */
    public void pause() {
        world.local.barrier();
        List.of(signals, self.local, world.local).forEach(Communicator::close);
    }

    /** Takes a bridge to ranks that may be another job's, which do the same. {@link #finish} then waits for them too. */
    public Channel link(Bridge bridge) {
        var channel = new Channel(this, bridge.local(), bridge, null);
        links.add(channel);
        return channel;
    }

    /** An exit status is the code's lowest byte, and must not say success. */
    public void abort(int code, String reason) {
        job.world().abort((code & 0xff) == 0 ? 1 : code & 0xff, reason);
    }

    /** Runs a blocking call on a thread of its own. What it throws is thrown by each wait for the result. */
    public <T> Later<T> inBackground(Supplier<T> call) {
        int tag = nextSignal.getAndIncrement() & Integer.MAX_VALUE;
        var task = new FutureTask<>(call::get);
        Request done = signals.recvAsync(Memory.NOTHING, 0, tag);
        Thread.ofVirtual().name("mpi-background").start(() -> {
            task.run();
            try {
                signals.send(Memory.NOTHING, 0, tag);
            } catch (IllegalArgumentException | RankwireException jobIsOver) {
                // A wait throws that instead.
            }
        });
        return new Later<>(done, task);
    }

    private static Pending farewell(Channel link) {
        try {
            return link.collectives(true).barrier();
        } catch (RankFailedException gone) {
            return Pending.DONE;
        }
    }
}
