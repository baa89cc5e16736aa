package io.rankwire;

import io.rankwire.internal.control.Bootstraps;
import io.rankwire.internal.control.HostedToken;
import io.rankwire.internal.hosting.HostedRank;
import io.rankwire.internal.job.RankJob;
import io.rankwire.internal.job.ThreadJob;
import io.rankwire.internal.settings.Settings;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Where a program starts.
 *
 * {@snippet :
 * try (Job job = Rankwire.join()) {
 *     Communicator world = job.world();
 *     int sum = world.allReduce(world.rank(), Op.SUM);
 * }
 * }
 */
public final class Rankwire {
    private static final ReentrantLock JOINING = new ReentrantLock();
    private static @Nullable RankJob processJob;

    private Rankwire() {}

    /** What each rank of {@link Rankwire#run} does. */
    @FunctionalInterface
    public interface Body {
        /**
         * Runs one rank.
         *
         * @param world all ranks
         * @throws Exception to fail the job
         */
        void run(Communicator world) throws Exception;
    }

    /**
     * Joins the job that this process was started in, and returns once all its ranks have. On its own, a program is a
     * job of one rank. A process that comes to a job under way waits until that takes it in: see {@link Job#joinedLate()}.
     *
     * @return this process's job, which is the same object until it is closed
     */
    public static Job join() {
        Job bound = RankJob.ofThread();
        if (bound != null) return bound;
        HostedRank hosted = HostedRank.joining();
        if (hosted != null) return hosted.join(HostedRank.settings());
        JOINING.lock();
        try {
            if (processJob == null || processJob.isClosed()) processJob = RankJob.joinAsProcess(Settings.ofProcess());
            return processJob;
        } finally {
            JOINING.unlock();
        }
    }

    /**
     * Joins a job with settings given in code. Each call makes a new {@code Job}, so one JVM can be in several.
     *
     * @param options the settings
     * @return the job
     */
    public static Job join(JoinOptions options) {
        return options.join();
    }

    /**
     * Starts a meeting point in this process for one job, whose ranks join with {@link JoinOptions#token}. It is for
     * frameworks that start their own processes. This process must outlive the job, and need not be a rank of it.
     *
     * <p>The token expires if no rank has used it within {@code RANKWIRE_TOKEN_LIFETIME}, by default an hour. {@link
     * #openJoinToken} makes one that lasts until it is closed.
     *
     * @return a short text that holds the address and the job's secret
     */
    public static String newJoinToken() {
        return Bootstraps.newToken(Settings.ofProcess());
    }

    /**
     * Starts a meeting point as {@link #newJoinToken()} does, with settings given in code. It does not expire, so close it.
     *
     * @param options such as the ports and interfaces to listen on, and the time-out for ranks that set none
     * @return the token
     */
    public static JoinToken openJoinToken(JoinOptions options) {
        return new JoinToken(HostedToken.open(options.settings()));
    }

    /**
     * Runs a job whose ranks are new threads of this JVM, named {@code rank-N}, and waits for it. It has nothing to do
     * with any job that this process is in.
     *
     * <p>When a rank throws, the others are interrupted, and the first failure is thrown here: as it is if it is
     * unchecked, and otherwise as the cause of a {@link RankwireException}.
     *
     * @param ranks from 1 to 1,024
     * @param body what each rank does
     */
    public static void run(int ranks, Body body) {
        run(ranks, JoinOptions.defaults(), body);
    }

    /**
     * Runs a job of threads as {@link #run(int, Body)} does, with settings given in code.
     *
     * @param ranks from 1 to 1,024
     * @param options the settings
     * @param body what each rank does
     */
    public static void run(int ranks, JoinOptions options, Body body) {
        ThreadJob.run(ranks, options.settings(), body);
    }
}
