package io.rankwire;

import io.rankwire.internal.api.profile.MarkedRegion;
import io.rankwire.internal.job.RankJob;
import java.util.List;
import java.util.Optional;

/** One rank's membership of a job. */
public sealed interface Job extends AutoCloseable permits RankJob {
    /** A stretch of the program's own work, from {@link #region}. */
    sealed interface Region extends AutoCloseable permits MarkedRegion {
        /** Ends it. Closing again does nothing. */
        @Override
        void close();
    }

    /**
     * {@return the communicator of all ranks} In a rank that {@link #joinedLate()}, it is the one that the others got from
     * {@link Communicator#repair} or {@link Communicator#grow}.
     */
    Communicator world();

    /** {@return whether this process came to a job that was under way, as a replacement or to grow it} */
    boolean joinedLate();

    /** {@return the bridge to the ranks that started this job with {@link Communicator#spawn}, if any did} */
    Optional<Bridge> parent();

    /**
     * Opens a port in this process, for {@link Communicator#accept}. If the whole job is on one machine, only that machine
     * can reach it, unless {@code RANKWIRE_ADVERTISED_ADDRESS} is set.
     *
     * @return the port, which closes with the job at the latest
     */
    Port openPort();

    /** {@return this rank's number among those on its host, from 0} */
    int localRank();

    /** {@return the number of ranks on this host} */
    int localSize();

    /** {@return the name of this host} */
    String hostName();

    /**
     * Allocates zeroed, aligned native memory, which takes the fastest path of every transport. Any thread may use it,
     * through {@link Span#segment()}, and the garbage collector frees it. No JVM option limits it, and a collection is
     * requested when much has piled up. Above 64 KiB it lies in pages of 2 MiB. Pieces below 1 MiB share one, which
     * stays for as long as any of them is reachable.
     *
     * @param type of the elements
     * @param count how many
     * @return all of the memory
     * @throws OutOfMemoryError if the system has no room
     */
    Span allocate(DataType type, long count);

    /** {@return what this rank has sent and received so far, for each peer that it has been in contact with} */
    List<Traffic> traffic();

    /**
     * Marks what this rank does from now until the region is closed, for {@code --trace}, {@code --stats} and the flight
     * recorder: {@code try (var _ = job.region("solve")) { ... }}. Regions may nest, and cost next to nothing while none
     * of those is on.
     *
     * @param name of up to 1,024 characters
     * @return the region
     */
    Region region(String name);

    /**
     * Leaves the job. This is no barrier: it cancels unfinished requests, and waits only a bounded time for finished
     * sends to leave. Other ranks can still receive those, and get {@link RankFailedException} if they wait for more.
     * Closing again does nothing.
     *
     * @throws RankwireException if finished sends could not be delivered in that time
     */
    @Override
    void close();
}
