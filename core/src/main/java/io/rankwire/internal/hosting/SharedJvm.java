package io.rankwire.internal.hosting;

import io.rankwire.RankwireException;
import io.rankwire.internal.control.Cue;
import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.LaunchedRank;
import io.rankwire.internal.control.Link;
import io.rankwire.internal.control.RankMain;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * The main class of a JVM under {@code jrun --ranks-per-jvm}. Each rank has its own link to the agent, as a process would.
 * The JVM has one more, for what pipes and an exit status would tell of each rank.
 */
public final class SharedJvm {
    private static final long STRAY_THREADS_MS = 100;

    final ClassPath classes = new ClassPath(false);
    final InputStream input = System.in;

    /** Whether a rank has called exit. */
    volatile boolean anyExited;

    private final CountDownLatch running;
    private final String ticket;
    private Link agent;

    private SharedJvm(List<RankOrder> orders) throws IOException {
        running = new CountDownLatch(orders.size());
        ticket = JvmRank.ticketOf(orders.getFirst());
        agent = LaunchedRank.connectJvm(ticket);
    }

    /** The first argument is the file of {@link RankOrder}s. The others are for whoever lists processes. */
    public static void main(String[] args) throws IOException, InterruptedException, ReflectiveOperationException {
        RankMain.open();
        RankMain.prepareInput();
        List<RankOrder> orders;
        try (var file = new FileInputStream(Cue.resolve(args[0]))) {
            orders = RankOrder.decode(file.readAllBytes());
        }
        var jvm = new SharedJvm(orders);
        List<JvmRank> ranks = new ArrayList<>();
        for (RankOrder order : orders) ranks.add(new JvmRank(jvm, order));
        HostedRank.divideJvm();
        Thread.currentThread().setName("rankwire-jvm");
        try {
            for (JvmRank rank : ranks) rank.start();
        } catch (OutOfMemoryError noMoreThreads) {
            System.err.println("rankwire: cannot start a thread for each rank: " + noMoreThreads.getMessage());
            System.exit(1);
        }
        jvm.running.await();
        if (jvm.anyExited) System.exit(0); // That rank has left threads behind.
        // A return is quicker, since an exit first opens every jar in search of a logger. Threads of no rank may
        // outlast it.
        Daemons.start("rankwire-exit", () -> {
            if (Daemons.sleep(STRAY_THREADS_MS)) System.exit(0);
        });
    }

    /** Blocks while the job's output is not being read. */
    void print(int rank, int descriptor, byte[] bytes) throws IOException {
        if (!send(new Frame(Frame.Kind.OUTPUT, rank, descriptor, bytes))) throw new IOException("jrun has gone");
    }

    void exited(int rank, int status) {
        send(Frame.of(Frame.Kind.EXITED, rank, status & 0xff));
        running.countDown();
    }

    /** The link breaks if a thread's stack overflows in the middle of a write, or a virtual thread is interrupted there. */
    private synchronized boolean send(Frame frame) {
        if (agent.send(frame)) return true;
        boolean interrupted = Thread.interrupted();
        try {
            agent.close();
            agent = LaunchedRank.connectJvm(ticket);
            return agent.send(frame);
        } catch (RankwireException gone) {
            return false;
        } finally {
            if (interrupted) Thread.currentThread().interrupt();
        }
    }
}
