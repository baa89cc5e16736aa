package io.rankwire.internal.control;

import io.rankwire.internal.control.Frame.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/**
 * The frames of a job under {@code jrun}, without processes and sockets: the real {@link Rendezvous}, a real {@link
 * HostGather} and {@link HostShare} for each host and a real {@link Inbox} for each rank.
 */
public final class SimulatedHosts implements AutoCloseable {
    /** Hears of each frame: between {@code jrun} and an agent, or else between an agent and a rank. */
    public interface Meter {
        void count(boolean betweenHosts, long bytes);

        /** Hears of a file that an agent has written for its ranks. */
        default void shared(long bytes) {}
    }

    private final int size;
    private final int ranksPerHost;
    private final LongSupplier clock;
    private final Meter meter;
    private final Rendezvous rendezvous;
    private final HostGather[] agents;
    private final HostShare share;
    private final Path folder;
    private final Inbox[] inboxes;
    private final BitSet gone = new BitSet();

    /** The frames that paused ranks have yet to read. */
    private final Map<Integer, List<Frame>> unread = new HashMap<>();

    // All hosts share the file of a frame that is the same for them, or they would not fit one machine.
    private Frame latest;
    private Frame forRanks;
    private List<byte[]> table;

    public SimulatedHosts(int size, int ranksPerHost, LongSupplier clock, Meter meter) throws IOException {
        folder = Files.createTempDirectory("hosts");
        share = new HostShare(folder, ranksPerHost);
        this.size = size;
        this.ranksPerHost = ranksPerHost;
        this.clock = clock;
        this.meter = meter;
        rendezvous = new Rendezvous(
                IntStream.range(0, size).map(rank -> rank / ranksPerHost).toArray(), this::toHost);
        agents = new HostGather[size / ranksPerHost];
        for (int host = 0; host < agents.length; host++) agents[host] = new HostGather(ranksPerHost, this::toRoot);
        inboxes = new Inbox[size];
    }

    public synchronized Bootstrap rank(int rank) {
        inboxes[rank] = new Inbox();
        fromRank(Frame.of(Kind.HELLO, rank, size));
        return new Rank(rank, inboxes[rank]);
    }

    public synchronized void kill(int rank) {
        leave(rank);
        agents[rank / ranksPerHost].accept(Frame.of(Kind.EXITED, rank, 137));
    }

    /** Has a rank read no news until it resumes. All ranks' records of all others' ends would not fit one JVM. */
    public synchronized void pause(int rank) {
        unread.put(rank, new ArrayList<>());
    }

    public synchronized void resume(int rank) {
        try {
            for (Frame frame : unread.remove(rank)) deliverEnds(frame, rank);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As {@code jrun}'s timer. */
    public synchronized void tick() {
        rendezvous.announce(clock.getAsLong());
    }

    @Override
    public void close() throws IOException {
        try (var files = Files.list(folder)) {
            for (Path file : files.toList()) Files.delete(file);
        }
        Files.delete(folder);
    }

    private void deliverEnds(Frame frame, int rank) throws IOException {
        Ends.deliver(frame.kind() == Kind.SHARED ? HostShare.ends(frame) : frame, rank, inboxes[rank]);
    }

    private void leave(int rank) {
        gone.set(rank);
        inboxes[rank].stopListening();
        inboxes[rank] = null;
    }

    private synchronized void fromRank(Frame frame) {
        if (gone.get(frame.rank())) return;
        meter.count(false, Frame.HEADER_BYTES + frame.body().length);
        if (frame.kind() == Kind.CLOSED) {
            leave(frame.rank());
            meter.count(false, Frame.HEADER_BYTES); // The agent's answer.
        }
        agents[frame.rank() / ranksPerHost].accept(frame);
    }

    private void toRoot(Frame frame) {
        meter.count(true, Frame.HEADER_BYTES + frame.body().length);
        try {
            if (frame.kind() == Kind.BATCH) Packing.unpackFrames(frame.body()).forEach(rendezvous::accept);
            else if (frame.kind() == Kind.EXITED) rendezvous.died(frame.rank(), "it was killed by signal 9 (KILL)");
            else rendezvous.accept(frame);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        tick();
    }

    private void toHost(Frame frame, int host) {
        meter.count(true, Frame.HEADER_BYTES + frame.body().length);
        try {
            if (!frame.equals(latest)) {
                latest = frame;
                forRanks = share.forRanks(frame);
                if (frame.kind() == Kind.GATHERED)
                    table = forRanks.kind() == Kind.SHARED
                            ? HostShare.table(forRanks)
                            : Rendezvous.contributions(frame);
            }
            if (forRanks.kind() == Kind.SHARED) meter.shared(Files.size(Path.of(forRanks.text())));
            for (int rank = host * ranksPerHost; rank < (host + 1) * ranksPerHost; rank++) {
                if (gone.get(rank)) continue;
                meter.count(false, Frame.HEADER_BYTES + forRanks.body().length);
                if (frame.kind() == Kind.GATHERED) inboxes[rank].gathered(table);
                else if (unread.containsKey(rank)) unread.get(rank).add(forRanks);
                else deliverEnds(forRanks, rank);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final class Rank implements Bootstrap {
        private final int rank;
        private final Inbox inbox;

        Rank(int rank, Inbox inbox) {
            this.rank = rank;
            this.inbox = inbox;
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public byte[] secret() {
            return new byte[Secrets.BYTES];
        }

        @Override
        public String hostName() {
            return "node" + rank / ranksPerHost;
        }

        @Override
        public boolean singleMachine() {
            return false;
        }

        @Override
        public List<byte[]> exchange(byte[] contribution) {
            fromRank(new Frame(Kind.PUT, rank, 0, contribution));
            return inbox.awaitResult();
        }

        @Override
        public void listen(JobEvents events) {
            inbox.listen(events);
        }

        @Override
        public void blame(int culprit) {
            fromRank(Frame.of(Kind.BLAME, rank, culprit));
        }

        @Override
        public void tell(Kind kind, byte[] body) {
            fromRank(new Frame(kind, rank, 0, body));
        }

        @Override
        public void abort(int status, String reason) {
            throw new AssertionError(reason);
        }

        @Override
        public void fail(Throwable cause) {
            throw new AssertionError(cause);
        }

        @Override
        public void close(byte[] note, byte[] decisions) {
            fromRank(Ends.closed(rank, note, decisions));
        }
    }
}
