package io.rankwire.internal.hosting;

import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.LaunchedRank;
import io.rankwire.internal.control.Link;
import io.rankwire.internal.control.RankMain;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The main class of a JVM under {@code jrun --ranks-per-jvm}. Each rank has its own link to the agent, as a process would.
 * The JVM has one more, for what pipes and an exit status would tell of each rank.
 */
public final class SharedJvm {
    final ClassPath classes = new ClassPath(false);
    final InputStream input = System.in;

    private final PrintStream out = System.out;
    private final PrintStream err = System.err;
    private final AtomicInteger untoldStatus = new AtomicInteger();
    private final CountDownLatch running;
    private final Link agent;

    private SharedJvm(List<RankOrder> orders) throws IOException {
        running = new CountDownLatch(orders.size());
        agent = LaunchedRank.connectJvm(JvmRank.ticketOf(orders.getFirst()));
    }

    /** The first argument is the file of {@link RankOrder}s. The others are for whoever lists processes. */
    public static void main(String[] args) throws IOException, InterruptedException, ReflectiveOperationException {
        RankMain.open();
        RankMain.prepareInput();
        List<RankOrder> orders;
        try (var file = new FileInputStream(args[0])) {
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
        System.exit(jvm.untoldStatus.get()); // A rank that called exit has left threads behind.
    }

    /**
     * Blocks while the job's output is not being read. The link breaks if a thread's stack overflows in the middle of a write,
     * or a virtual thread is interrupted there, and then the JVM's own streams serve.
     */
    void print(int rank, int descriptor, byte[] bytes) {
        if (!agent.send(new Frame(Frame.Kind.OUTPUT, rank, descriptor, bytes)))
            (descriptor == 1 ? out : err).write(bytes, 0, bytes.length);
    }

    void exited(int rank, int status) {
        if (!agent.send(Frame.of(Frame.Kind.EXITED, rank, status & 0xff))) untoldStatus.compareAndSet(0, status & 0xff);
        running.countDown();
    }
}
