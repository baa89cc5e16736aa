package io.rankwire.launcher.agent;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What one agent is to start. Both ends have checked that they are the same build before one is sent.
 *
 * @param machineRanks how many ranks share the machine, which is more than this host's when hosts are virtual
 * @param machineIndex the place of this host's first rank among those
 * @param party how its ranks come to the job: see {@link io.rankwire.internal.control.LaunchedRank}
 * @param only the one rank that is to be started, in the place of a lost one, or {@link #ALL}
 */
@SuppressWarnings("serial")
public record Order(
        Job job, String hostName, List<Rank> ranks, int machineRanks, int machineIndex, long party, int only)
        implements Serializable {
    /** Stands for the agent's scratch folder in a command line. No real argument can hold this character. */
    public static final String SCRATCH = "\0";

    public static final int ALL = -1;

    /** For the ranks per JVM: those that are pinned to one NUMA node. */
    public static final int BY_NUMA_NODE = 0;

    /** A word of the command line that stands for the rank. */
    public static final String RANK = SCRATCH + "rank";

    /**
     * What is the same for all hosts.
     *
     * @param tls whether even the links on loopback are encrypted
     * @param staged whether hosts may lack {@code directory}
     * @param ranksPerJvm the most, or {@link #BY_NUMA_NODE}
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Job(
            int size,
            byte[] secret,
            boolean singleMachine,
            boolean tls,
            Duration grace,
            Duration hostTimeout,
            String directory,
            boolean staged,
            Map<String, String> environment,
            Binding binding,
            GpuShare gpus,
            int ranksPerJvm)
            implements Serializable {}

    /**
     * What is the same for all ranks of one program. Only such ranks share a JVM.
     *
     * @param first its lowest rank
     * @param launch the command line after the JVM's options
     * @param environment its own variables, beyond the job's
     */
    public record Start(int first, boolean modular, List<String> launch, Map<String, String> environment)
            implements Serializable {}

    /** A rank, and the user's options for its JVM. */
    public record Rank(int rank, List<String> jvmOptions, Start start) implements Serializable {}

    public boolean starts(int rank) {
        return only == ALL ? ranks.stream().anyMatch(each -> each.rank == rank) : only == rank;
    }

    public byte[] encode() throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(this);
        }
        return bytes.toByteArray();
    }

    static Order decode(byte[] bytes) throws IOException {
        try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            in.setObjectInputFilter(ObjectInputFilter.Config.createFilter(
                    "io.rankwire.launcher.agent.*;java.lang.*;java.util.*;java.time.*;!*"));
            return (Order) in.readObject();
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }
}
