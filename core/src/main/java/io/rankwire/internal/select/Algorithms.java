package io.rankwire.internal.select;

import io.rankwire.internal.algorithm.Algorithm;
import io.rankwire.internal.algorithm.VectorAlgorithm;
import io.rankwire.internal.algorithm.allgather.AllGather;
import io.rankwire.internal.algorithm.allgather.HierarchicalAllGather;
import io.rankwire.internal.algorithm.allreduce.AllReduces;
import io.rankwire.internal.algorithm.allreduce.ByAllReduce;
import io.rankwire.internal.algorithm.allreduce.HalvingDoublingAllReduce;
import io.rankwire.internal.algorithm.allreduce.HierarchicalAllReduce;
import io.rankwire.internal.algorithm.allreduce.LeaderAllReduce;
import io.rankwire.internal.algorithm.allreduce.TreeAllReduce;
import io.rankwire.internal.algorithm.alltoall.BruckAllToAll;
import io.rankwire.internal.algorithm.alltoall.PairwiseAllToAll;
import io.rankwire.internal.algorithm.barrier.DisseminationBarrier;
import io.rankwire.internal.algorithm.reducescatter.HierarchicalReduceScatter;
import io.rankwire.internal.algorithm.reducescatter.ReduceScatter;
import io.rankwire.internal.algorithm.rooted.ChainBcast;
import io.rankwire.internal.algorithm.rooted.ChainReduce;
import io.rankwire.internal.algorithm.rooted.HierarchicalRooted;
import io.rankwire.internal.algorithm.rooted.KnomialBcast;
import io.rankwire.internal.algorithm.rooted.KnomialBlocks;
import io.rankwire.internal.algorithm.rooted.KnomialReduce;
import io.rankwire.internal.algorithm.rooted.LinearBlocks;
import io.rankwire.internal.algorithm.rooted.ReduceScatterGatherReduce;
import io.rankwire.internal.algorithm.rooted.ScatterAllGatherBcast;
import io.rankwire.internal.algorithm.scan.ChainScan;
import io.rankwire.internal.algorithm.scan.DirectScan;
import io.rankwire.internal.algorithm.scan.DoublingScan;
import io.rankwire.internal.schedule.Collective;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Every algorithm, by collective. Among equally quick ones, the first listed wins. */
public final class Algorithms {
    /** Exchanges under way in a direct allToAll: enough to hide the latency, and no flood for the receiver. */
    private static final int ALL_TO_ALL_WINDOW = 32;

    private Algorithms() {}

    public static List<Algorithm> of(Collective collective) {
        List<Algorithm> all = new ArrayList<>();
        switch (collective) {
            case BARRIER -> {
                all.add(new DisseminationBarrier());
                all.add(new ByAllReduce("tree", collective, new TreeAllReduce()));
                all.add(new ByAllReduce("leaders", collective, new LeaderAllReduce()));
            }
            case BCAST ->
                addRooted(all, List.of(new KnomialBcast(), new ChainBcast(), new ScatterAllGatherBcast()), false);
            case REDUCE -> {
                addRooted(all, List.of(new KnomialReduce(), new ChainReduce(), new ReduceScatterGatherReduce()), true);
                addByAllReduce(all, collective, new HalvingDoublingAllReduce(), new HierarchicalAllReduce());
            }
            case ALL_REDUCE -> {
                all.addAll(AllReduces.flat());
                all.add(new LeaderAllReduce());
                all.add(new HierarchicalAllReduce());
            }
            case GATHER, SCATTER -> {
                all.add(new LinearBlocks());
                all.add(new KnomialBlocks());
            }
            case ALL_GATHER -> {
                all.addAll(AllGather.flat());
                all.add(new HierarchicalAllGather());
            }
            case REDUCE_SCATTER -> {
                all.addAll(ReduceScatter.flat());
                all.add(new HierarchicalReduceScatter());
                addByAllReduce(all, collective, new TreeAllReduce(), new HalvingDoublingAllReduce());
            }
            case ALL_TO_ALL -> {
                all.add(new PairwiseAllToAll("direct", ALL_TO_ALL_WINDOW));
                all.add(new PairwiseAllToAll("pairwise", 1));
                all.add(new BruckAllToAll());
            }
            case SCAN, EXCLUSIVE_SCAN -> {
                all.add(new DoublingScan());
                all.add(new ChainScan());
                all.add(new DirectScan());
            }
        }
        return all;
    }

    /** The names that can be forced, which include those that run without a schedule. */
    public static List<String> names(Collective collective) {
        List<String> names = new ArrayList<>();
        if (SharedMemory.covers(collective)) names.add(SharedMemory.NAME);
        for (Algorithm algorithm : of(collective)) names.add(algorithm.name());
        if (InNetwork.covers(collective)) names.add(InNetwork.NAME);
        return names;
    }

    /** The name of a collective in settings and files. */
    public static String key(Collective collective) {
        return collective.method().toLowerCase(Locale.ROOT);
    }

    /** Reads a collective's name, in any letter case and with or without hyphens and underscores. */
    public static Collective collective(String text) {
        String wanted = text.strip().toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
        List<String> known = new ArrayList<>();
        for (Collective collective : Collective.values()) {
            if (key(collective).equals(wanted)) return collective;
            known.add(key(collective));
        }
        throw new IllegalArgumentException(
                "'" + text.strip() + "' is no collective; the collectives are " + String.join(", ", known));
    }

    /** Reads an algorithm's name, in any letter case. */
    public static String name(Collective collective, String text) {
        String wanted = text.strip().toLowerCase(Locale.ROOT).replace('_', '-');
        if (names(collective).contains(wanted)) return wanted;
        throw new IllegalArgumentException(key(collective) + " has no algorithm '" + text.strip() + "'; it has "
                + String.join(", ", names(collective)));
    }

    private static void addRooted(List<Algorithm> all, List<VectorAlgorithm> flat, boolean reduces) {
        all.addAll(flat);
        all.add(new HierarchicalRooted(flat, reduces));
    }

    private static void addByAllReduce(List<Algorithm> all, Collective collective, VectorAlgorithm... allReduces) {
        for (VectorAlgorithm allReduce : allReduces) {
            all.add(new ByAllReduce("allreduce-".concat(allReduce.name()), collective, allReduce));
        }
    }
}
