package io.rankwire.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankwire.RankwireException;
import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.os.Platform;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.internal.topology.Machine;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Who is in the job and where, from its first exchange. Each rank contributes:
 *
 * <pre>
 * 0 protocol version   4 cores that it may use   8 digest of which   12 its limit on unexpected bytes   20 bytes of name
 * 24 host name, and then its offer of transports
 * </pre>
 */
final class Roster {
    /** Changes whenever a frame, a shared layout or an algorithm's messages do. */
    static final int PROTOCOL = 5;

    private static final int NAME_BYTES_OFFSET = 20;
    private static final int NAME_OFFSET = 24;

    private final int[] hosts;
    final int localRank;
    final int localSize;

    /** What the ranks of this host may use together. Hosts that one machine poses as divide its cores. */
    final int cores;

    final boolean oversubscribed;
    /** The least of all ranks' limits on unexpected bytes. */
    final long unexpectedLimit;

    /** The different offers that the ranks have made. */
    final Set<String> offers = new HashSet<>();

    /** All ranks call this together. {@code threads} says that they are threads of this JVM. */
    Roster(Bootstrap bootstrap, Settings settings, boolean threads, String offer) {
        List<byte[]> all = bootstrap.exchange(describe(bootstrap, settings, threads, offer));
        hosts = new int[all.size()];
        Map<ByteBuffer, Integer> hostsByName = new HashMap<>();
        long leastLimit = Long.MAX_VALUE;
        for (int rank = 0; rank < hosts.length; rank++) {
            if (rank > 0 && Arrays.equals(all.get(rank), all.get(rank - 1))) {
                hosts[rank] = hosts[rank - 1];
                continue;
            }
            ByteBuffer entry = ByteBuffer.wrap(all.get(rank));
            if (entry.limit() < NAME_OFFSET || entry.getInt(0) != PROTOCOL) {
                throw new RankwireException("join: rank " + rank + " and rank " + bootstrap.rank()
                        + " run different versions of Rankwire; all ranks need the same");
            }
            leastLimit = Math.min(leastLimit, entry.getLong(12));
            int offerOffset = NAME_OFFSET + entry.getInt(NAME_BYTES_OFFSET);
            offers.add(new String(all.get(rank), offerOffset, entry.limit() - offerOffset, UTF_8));
            Integer known = hostsByName.putIfAbsent(entry.position(NAME_OFFSET).limit(offerOffset), hostsByName.size());
            hosts[rank] = known != null ? known : hostsByName.size() - 1;
        }
        int before = 0;
        int local = 0;
        int neighbours = 0;
        int coresInAll = 0;
        Set<Integer> coreSets = new HashSet<>();
        for (int rank = 0; rank < hosts.length; rank++) {
            boolean sameHost = hosts[rank] == hosts[bootstrap.rank()];
            if (sameHost && rank < bootstrap.rank()) before++;
            if (sameHost) local++;
            if (!sameHost && !bootstrap.singleMachine()) continue;
            neighbours++;
            ByteBuffer entry = ByteBuffer.wrap(all.get(rank));
            if (coreSets.add(entry.getInt(8))) coresInAll += entry.getInt(4);
        }
        localRank = before;
        localSize = local;
        cores = (int) Math.max(1, (long) coresInAll * local / neighbours);
        oversubscribed = neighbours > Math.max(1, coresInAll);
        unexpectedLimit = leastLimit;
    }

    int hostOf(int rank) {
        return hosts[rank];
    }

    private static byte[] describe(Bootstrap bootstrap, Settings settings, boolean threads, String offer) {
        Integer given = threads ? null : settings.find(JobSettings.HOST_CORES).orElse(null);
        // Another launcher may have bound each rank to cores of its own, which then add up.
        boolean mayBeBound = given == null && !threads && bootstrap.size() > 1 && Platform.LINUX;
        byte[] name = bootstrap.hostName().getBytes(UTF_8);
        byte[] offered = offer.getBytes(UTF_8);
        return ByteBuffer.allocate(NAME_OFFSET + name.length + offered.length)
                .putInt(PROTOCOL)
                .putInt(given != null ? given : Runtime.getRuntime().availableProcessors())
                .putInt(mayBeBound ? Machine.allowedCpus().hashCode() : 0)
                .putLong(settings.get(TransportSettings.UNEXPECTED_LIMIT))
                .putInt(name.length)
                .put(name)
                .put(offered)
                .array();
    }
}
