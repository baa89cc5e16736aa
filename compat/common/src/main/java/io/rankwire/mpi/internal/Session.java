package io.rankwire.mpi.internal;

import io.rankwire.Communicator;
import io.rankwire.Group;
import io.rankwire.Job;
import io.rankwire.Rankwire;
import io.rankwire.Request;
import java.util.concurrent.atomic.AtomicInteger;

/** A rank's time between {@code Init} and {@code Finalize}. */
public final class Session {
    public final Dialect dialect;
    public final Job job = Rankwire.join();
    public final SendBuffer sendBuffer = new SendBuffer();
    public final Channel world;
    public final Channel self;

    private final Thread mainThread = Thread.currentThread();
    private final Communicator signals;
    private final AtomicInteger nextSignal = new AtomicInteger();

    public Session(Dialect dialect) {
        this.dialect = dialect;
        Communicator all = job.world();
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
            job.world().barrier();
        }
    }

    /** An exit status is the code's lowest byte, and must not say success. */
    public void abort(int code, String reason) {
        job.world().abort((code & 0xff) == 0 ? 1 : code & 0xff, reason);
    }

    /** Runs a blocking call on a thread of its own. The request is done once it has returned. */
    Request inBackground(Runnable call) {
        int tag = nextSignal.getAndIncrement() & Integer.MAX_VALUE;
        Request done = signals.recvAsync(Memory.NOTHING, 0, tag);
        Thread.ofPlatform().daemon().name("mpi-dup").start(() -> {
            call.run();
            signals.send(Memory.NOTHING, 0, tag);
        });
        return done;
    }
}
