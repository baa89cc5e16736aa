package io.rankwire.internal.collective.plan.select;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankwire.internal.collective.plan.schedule.MemoryGroup;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.topology.Machine;
import io.rankwire.internal.topology.Seat;
import io.rankwire.internal.topology.Topology;
import io.rankwire.internal.topology.TopologyFile;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/** What each rank tells all the others at the start. Immutable. */
public final class RankFacts {
    private static final byte VERSION = 2;
    private static final int TEXTS = 8;

    private final Seat seat;
    private final String switchPath;
    private final Policy policy;

    private RankFacts(Seat seat, String switchPath, Policy policy) {
        this.seat = seat;
        this.switchPath = switchPath;
        this.policy = policy;
    }

    /** The facts of this process, as a job of one rank. */
    public static RankFacts local(Settings settings, String hostName, int hostCores) {
        return local(settings, hostName, hostCores, 1, Seat.Sharing.MEMORY);
    }

    /** The facts of this process, among {@code hostRanks} on its host. */
    public static RankFacts local(
            Settings settings, String hostName, int hostCores, int hostRanks, Seat.Sharing sharing) {
        // Caches only divide a host that is too large for one group, so other jobs spare themselves the reading.
        int cache = hostRanks > MemoryGroup.MAX_MEMBERS ? Machine.confinedCache() : -1;
        return of(settings, new Seat(hostName, hostCores, Machine.confinedNode(), cache, sharing), System.getenv());
    }

    /** The facts of a rank that may be only imagined. Slurm's variables are read from {@code environment}. */
    public static RankFacts of(Settings settings, Seat seat, Map<String, String> environment) {
        return new RankFacts(seat, switchPathIn(environment), Policy.of(settings));
    }

    /** The same settings and files for a rank that sits elsewhere, without reading anything again. */
    public RankFacts at(Seat other) {
        return new RankFacts(other, switchPath, policy);
    }

    /** Leaves out the settings and files, which only rank 0 needs to publish. */
    public RankFacts withoutPolicy() {
        return new RankFacts(seat, switchPath, Policy.NONE);
    }

    /** A version byte, cores, NUMA node, cache, sharing, the reproducible flag, and texts in UTF-8, each after its length. */
    public byte[] encode() {
        String[] texts = {
            seat.host(),
            switchPath,
            policy.algorithms(),
            policy.topologyName(),
            policy.topologyText(),
            policy.tuningName(),
            policy.tuningText(),
            policy.error()
        };
        byte[][] encoded = new byte[TEXTS][];
        int bytes = 3 + 3 * Integer.BYTES;
        for (int i = 0; i < TEXTS; i++) {
            encoded[i] = texts[i].getBytes(UTF_8);
            bytes += Integer.BYTES + encoded[i].length;
        }
        byte[] result = new byte[bytes];
        ByteBuffer out =
                ByteBuffer.wrap(result).put(VERSION).putInt(seat.hostCores()).putInt(seat.numaNode());
        out.putInt(seat.cache()).put((byte) seat.sharing().ordinal());
        out.put((byte) (policy.reproducible() ? 1 : 0));
        for (byte[] text : encoded) out.putInt(text.length).put(text);
        return result;
    }

    public static RankFacts decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        try {
            if (in.get() != VERSION) throw new IllegalArgumentException("a rank runs another version of Rankwire");
            int cores = in.getInt();
            int node = in.getInt();
            int cache = in.getInt();
            Seat.Sharing sharing = Seat.Sharing.values()[in.get()];
            boolean reproducible = in.get() != 0;
            String[] texts = new String[TEXTS];
            for (int i = 0; i < TEXTS; i++) {
                int length = in.getInt();
                texts[i] = new String(bytes, in.position(), length, UTF_8);
                in.position(in.position() + length);
            }
            var policy = new Policy(texts[2], reproducible, texts[3], texts[4], texts[5], texts[6], texts[7]);
            return new RankFacts(new Seat(texts[0], cores, node, cache, sharing), texts[1], policy);
        } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
            throw new IllegalArgumentException("a rank's description of itself is cut short", e);
        }
    }

    /** The hosts of the topology file that the settings name, in its order; none without a file. */
    public List<String> hostsInTopologyFile() {
        return topologyInFile().hosts();
    }

    /** The switches of the topology file that the settings name; empty without a file. */
    public Topology topologyInFile() {
        if (!policy.error().isEmpty()) throw new IllegalArgumentException(policy.error());
        if (policy.topologyText().isEmpty()) return new Topology("");
        return TopologyFile.parse(policy.topologyName(), policy.topologyText());
    }

    Seat seat() {
        return seat;
    }

    /** The switches above the host, top first and separated by dots; empty if they are not known. */
    String switchPath() {
        return switchPath;
    }

    Policy policy() {
        return policy;
    }

    /** Slurm ends the address with the node, whose own name may hold dots; the pattern says how many parts precede it. */
    private static String switchPathIn(Map<String, String> environment) {
        String address = environment.getOrDefault("SLURM_TOPOLOGY_ADDR", "").strip();
        String pattern = environment.getOrDefault("SLURM_TOPOLOGY_ADDR_PATTERN", address);
        int end = 0;
        for (int dot = pattern.indexOf('.'); dot >= 0; dot = pattern.indexOf('.', dot + 1)) {
            end = address.indexOf('.', end) + 1;
            if (end == 0) return "";
        }
        return address.substring(0, Math.max(0, end - 1));
    }
}
