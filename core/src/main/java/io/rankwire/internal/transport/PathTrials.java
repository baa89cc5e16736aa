package io.rankwire.internal.transport;

import io.rankwire.RankwireException;
import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.Daemons;
import io.rankwire.spi.FrameSink;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Tries one transport's paths between each two hosts, and has both hosts drop the silent ones. All ranks run it together.
 *
 * <p>One rank of each host asks one of each other host, and the ranks of a host share that work. The silent paths go into an
 * exchange. Dropping them may bring up spare ones, so this repeats until an exchange is empty.
 */
final class PathTrials {
    /** Time for a lost question to be repeated: TCP does so after a second. */
    private static final long SHORT_PATIENCE_NS = 2_000_000_000L;
    /** A longer gap between two looks is this rank's own pause, which is not held against a path. */
    private static final long MAX_STEP_NS = 50_000_000;

    private static final long PAUSE_NS = 500_000;
    /** Each may take a socket. */
    private static final int MAX_OPEN = 256;

    /** A path from one rank's host on which another did not answer. */
    record Silence(int rank, int peer, String path) {}

    private final Bootstrap bootstrap;
    private final TransportContext context;
    private final BitSet absent;
    /** Null on a rank that has nothing to try, and only takes part in the exchanges. */
    private final @Nullable Transport transport;
    /** For a path that is a pair's last hope. */
    private final long longPatienceNs;

    private final boolean anotherTransportFollows;
    private final Set<String> answered = new HashSet<>();

    private static final class Question {
        final int peer;
        final String path;
        final long patienceNs;
        Provable.@Nullable Trial trial;
        long waitedNs;

        Question(int peer, String path, long patienceNs) {
            this.peer = peer;
            this.path = path;
            this.patienceNs = patienceNs;
        }
    }

    PathTrials(
            Bootstrap bootstrap,
            TransportContext context,
            @Nullable Transport transport,
            BitSet absent,
            long longPatienceNs,
            boolean anotherTransportFollows) {
        this.bootstrap = bootstrap;
        this.context = context;
        this.transport = transport;
        this.absent = absent;
        this.longPatienceNs = longPatienceNs;
        this.anotherTransportFollows = anotherTransportFollows;
    }

    /** Returns the silent paths of the whole job. */
    List<Silence> run() {
        List<Silence> all = new ArrayList<>();
        while (true) {
            List<Silence> found =
                    decode(exchange(encode(transport instanceof Provable paths ? tryAll(paths) : List.of())));
            if (found.isEmpty()) return all;
            all.addAll(found);
            if (transport instanceof Provable paths) drop(paths, found);
        }
    }

    private void drop(Provable paths, List<Silence> found) {
        int own = context.hostOf(context.rank());
        for (Silence silence : found) {
            if (context.hostOf(silence.rank) == own) paths.drop(context.hostOf(silence.peer), silence.path);
            if (context.hostOf(silence.peer) == own) paths.drop(context.hostOf(silence.rank), silence.path);
        }
    }

    private List<Silence> tryAll(Provable paths) {
        ArrayDeque<Question> waiting = questions(paths);
        List<Question> open = new ArrayList<>();
        List<Silence> silent = new ArrayList<>();
        try {
            for (long lastNs = System.nanoTime(); !waiting.isEmpty() || !open.isEmpty(); ) {
                while (open.size() < MAX_OPEN && !waiting.isEmpty()) open.add(waiting.remove());
                if (Thread.currentThread().isInterrupted())
                    throw new RankwireException("join: interrupted while waiting for the other hosts");
                long nowNs = System.nanoTime();
                for (int i = open.size() - 1; i >= 0; i--) {
                    if (settle(paths, open.get(i), Math.min(nowNs - lastNs, MAX_STEP_NS), silent)) open.remove(i);
                }
                lastNs = nowNs;
                if (!open.isEmpty()) serve();
            }
        } finally {
            for (Question question : open) {
                if (question.trial != null) question.trial.close();
            }
        }
        return silent;
    }

    /** Returns whether the question is over. */
    private boolean settle(Provable paths, Question question, long passedNs, List<Silence> silent) {
        if (question.trial == null) question.trial = paths.ask(question.peer, question.path);
        else question.waitedNs += passedNs;
        Provable.Trial trial = question.trial;
        if (trial.advance()) answered.add(key(question.peer, question.path));
        else if (isGivenUp(paths, question)) silent.add(new Silence(context.rank(), question.peer, question.path));
        else return false;
        trial.close();
        return true;
    }

    private boolean isGivenUp(Provable paths, Question question) {
        if (question.waitedNs >= question.patienceNs) return true;
        if (question.waitedNs < SHORT_PATIENCE_NS) return false;
        for (String other : paths.pathsTo(question.peer)) {
            if (answered.contains(key(question.peer, other))) return true;
        }
        return false;
    }

    private ArrayDeque<Question> questions(Provable paths) {
        var questions = new ArrayDeque<Question>();
        for (int peer : peersToAsk()) {
            List<String> all = paths.pathsTo(peer);
            boolean fallback = anotherTransportFollows || paths.hasSparePaths(peer);
            if (all.size() == 1 && !fallback && paths.noticesSilence()) continue;
            for (String path : all) {
                if (!answered.contains(key(peer, path)))
                    questions.add(new Question(peer, path, fallback ? SHORT_PATIENCE_NS : longPatienceNs));
            }
        }
        return questions;
    }

    /** Among the ranks that have the transport, number B of host A asks number A of host B, both counted round the host. */
    private List<Integer> peersToAsk() {
        int own = context.hostOf(context.rank());
        int[] ranksOn = new int[context.size()];
        int place = 0;
        for (int rank = absent.nextClearBit(0); rank < context.size(); rank = absent.nextClearBit(rank + 1)) {
            if (rank == context.rank()) place = ranksOn[own];
            ranksOn[context.hostOf(rank)]++;
        }
        List<Integer> peers = new ArrayList<>();
        int[] passed = new int[context.size()];
        for (int rank = absent.nextClearBit(0); rank < context.size(); rank = absent.nextClearBit(rank + 1)) {
            int host = context.hostOf(rank);
            if (passed[host]++ == own % ranksOn[host] && host != own && host % ranksOn[own] == place) peers.add(rank);
        }
        return peers;
    }

    private static String key(int peer, String path) {
        return Integer.toString(peer).concat(" ").concat(path);
    }

    /** Others may still be asking, so a thread answers them until all have contributed. */
    private List<byte[]> exchange(byte[] contribution) {
        if (transport == null) return bootstrap.exchange(contribution);
        var answering = new Answering();
        Thread thread = Daemons.start("rankwire-trials", answering);
        List<byte[]> all;
        try {
            all = bootstrap.exchange(contribution);
        } finally {
            answering.over = true;
            LockSupport.unpark(thread);
            boolean interrupted = Thread.interrupted();
            for (; thread.isAlive(); interrupted |= Thread.interrupted()) Daemons.join(thread, 0);
            if (interrupted) Thread.currentThread().interrupt();
        }
        if (answering.failure != null) throw new RankwireException("join: " + answering.failure, answering.failure);
        return all;
    }

    private void serve() {
        if (transport != null && transport.poll(NoFrames.INSTANCE) == 0) LockSupport.parkNanos(PAUSE_NS);
    }

    private static byte[] encode(List<Silence> silent) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new DataOutputStream(bytes)) {
            for (Silence silence : silent) {
                out.writeInt(silence.peer);
                out.writeUTF(silence.path);
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteArray();
    }

    private static List<Silence> decode(List<byte[]> contributions) {
        List<Silence> all = new ArrayList<>();
        for (int rank = 0; rank < contributions.size(); rank++) {
            if (contributions.get(rank).length == 0) continue;
            try (var in = new DataInputStream(new ByteArrayInputStream(contributions.get(rank)))) {
                while (in.available() > 0) all.add(new Silence(rank, in.readInt(), in.readUTF()));
            } catch (IOException damaged) {
                throw new UncheckedIOException(damaged);
            }
        }
        return all;
    }

    private final class Answering implements Runnable {
        volatile boolean over;

        @Nullable
        Throwable failure;

        @Override
        public void run() {
            try {
                while (!over) serve();
            } catch (RuntimeException | Error e) {
                failure = e;
            }
        }
    }

    /** No rank has a lane before all have left the trials, since another exchange follows. */
    private static final class NoFrames implements FrameSink {
        static final NoFrames INSTANCE = new NoFrames();

        @Override
        public boolean onFrame(int peer, long word0, long word1, long word2, long address, int bytes) {
            throw new IllegalStateException("rank " + peer + " sent a frame before the job had joined");
        }

        @Override
        public void onBroken(int peer, String reason) {
            throw new IllegalStateException(reason);
        }
    }
}
