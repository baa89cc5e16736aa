package io.rankwire.launcher.agent;

import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.control.Link;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The process of one rank or of several. A rank's exit is reported behind all its output and frames.
 *
 * <p>Several ranks send their output and their exits over a link of the JVM's. What reaches its pipes all the same, as from
 * native code, counts as the first rank's.
 */
final class Jvm {
    private static final int UNTOLD = -1;

    private static final String CUT_SHORT =
            "Its JVM ended with status 0 before this rank had. Under --ranks-per-jvm, an exit ends all ranks of a JVM if it is made by reflection, in native code or in a jar that they share.";

    private final Process process;
    private final Consumer<Frame> launcher;
    private final RankOutput output;
    private final Map<Integer, RankLink> ranks = new LinkedHashMap<>();

    /** The ranks whose exits are not reported yet. The last waits for the process, which may have files to finish. */
    private final SequencedMap<Integer, RankLink> unreported = new LinkedHashMap<>();

    private volatile int lastStatus = UNTOLD;
    private volatile @Nullable Thread reader;
    private volatile List<ProcessHandle> descendants = List.of();

    Jvm(List<Integer> members, Process process, boolean holdEarlyOutput, Consumer<Frame> launcher) {
        this.process = process;
        this.launcher = launcher;
        this.output = new RankOutput(members.getFirst(), process, holdEarlyOutput, launcher);
        for (int rank : members) ranks.put(rank, new RankLink(rank, launcher));
        unreported.putAll(ranks);
    }

    /** Blocks until the process has ended and that is reported. */
    void supervise(Reaper reaper) {
        int status;
        try {
            status = process.waitFor();
        } catch (InterruptedException impossible) {
            throw new AssertionError(impossible);
        }
        reaper.ended(process.pid());
        descendants.forEach(ProcessHandle::destroyForcibly);

        // All links first: the rank that ended the process may have said why.
        ranks.values().forEach(RankLink::drain);
        Thread linkReader = reader;
        if (linkReader != null) Daemons.join(linkReader, 0);
        byte[] earlyOutput = output.finish(status != 0);
        synchronized (unreported) {
            for (int rank : unreported.keySet()) {
                if (status != 0 || ranks.size() == 1)
                    launcher.accept(new Frame(Kind.EXITED, rank, status, earlyOutput));
                else if (lastStatus == UNTOLD) launcher.accept(Frame.of(Kind.EXITED, rank, 1, CUT_SHORT));
                else launcher.accept(Frame.of(Kind.EXITED, rank, lastStatus));
            }
        }
    }

    /** Takes over a link from one of its ranks, or from the JVM, and blocks until that ends. */
    void serve(Link link, Frame first) {
        RankLink rank = ranks.get(first.rank());
        if (rank != null && (first.kind() == Kind.HELLO || first.kind() == Kind.RESUME)) {
            output.release();
            rank.serve(link, first);
            return;
        }
        if (first.kind() == Kind.READY) {
            // A JVM whose link has broken opens another, and what that brings comes later.
            Thread earlier = reader;
            reader = Thread.currentThread();
            if (earlier != null) Daemons.join(earlier, 0);
            output.release();
            relay(link);
        }
        link.close();
    }

    private void relay(Link link) {
        for (Frame frame = link.receive(); frame != null; frame = link.receive()) {
            RankLink rank = ranks.get(frame.rank());
            if (rank != null && frame.kind() == Kind.OUTPUT) launcher.accept(frame);
            if (rank != null && frame.kind() == Kind.EXITED) exited(rank, frame);
        }
    }

    private void exited(RankLink rank, Frame exit) {

        rank.drainConnected();
        synchronized (unreported) {
            if (unreported.size() == 1) lastStatus = exit.value();
            else if (unreported.remove(exit.rank()) != null) launcher.accept(exit);
        }
    }

    void send(Frame frame) {
        for (RankLink rank : ranks.values()) rank.send(frame);
    }

    /** Blocks until the process has taken the bytes. None means the end. Returns false once it takes no more. */
    boolean input(byte[] bytes) {
        try {
            OutputStream in = process.getOutputStream();
            in.write(bytes);
            in.flush();
            if (bytes.length == 0) in.close();
            return bytes.length > 0;
        } catch (IOException closedByRank) {
            return false;
        }
    }

    void stop(boolean kill) {
        if (!process.isAlive()) return;
        // Children in a session of their own are out of the reaper's reach, and untraceable once the rank is gone.
        descendants = process.descendants().toList();
        // Through the handle, since Process.destroy would also close the pipes that shutdown hooks print to.
        if (kill) process.toHandle().destroyForcibly();
        else process.toHandle().destroy();
    }
}
