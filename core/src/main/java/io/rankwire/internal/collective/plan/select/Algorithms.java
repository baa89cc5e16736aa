package io.rankwire.internal.collective.plan.select;

import io.rankwire.internal.collective.plan.algorithm.Algorithm;
import io.rankwire.internal.collective.plan.algorithm.VectorAlgorithm;
import io.rankwire.internal.collective.plan.algorithm.allgather.AllGather;
import io.rankwire.internal.collective.plan.algorithm.allreduce.AllReduces;
import io.rankwire.internal.collective.plan.algorithm.allreduce.ByAllReduce;
import io.rankwire.internal.collective.plan.algorithm.allreduce.HalvingDoublingAllReduce;
import io.rankwire.internal.collective.plan.algorithm.allreduce.TreeAllReduce;
import io.rankwire.internal.collective.plan.algorithm.alltoall.BruckAllToAll;
import io.rankwire.internal.collective.plan.algorithm.alltoall.PairwiseAllToAll;
import io.rankwire.internal.collective.plan.algorithm.barrier.DisseminationBarrier;
import io.rankwire.internal.collective.plan.algorithm.hierarchy.Hierarchical;
import io.rankwire.internal.collective.plan.algorithm.hierarchy.LeaderAllReduce;
import io.rankwire.internal.collective.plan.algorithm.hierarchy.LeaderBlocks;
import io.rankwire.internal.collective.plan.algorithm.hierarchy.LeaderRooted;
import io.rankwire.internal.collective.plan.algorithm.hierarchy.SharedMemory;
import io.rankwire.internal.collective.plan.algorithm.hierarchy.SubtreeAllReduce;
import io.rankwire.internal.collective.plan.algorithm.reducescatter.ReduceScatter;
import io.rankwire.internal.collective.plan.algorithm.rooted.KnomialBlocks;
import io.rankwire.internal.collective.plan.algorithm.rooted.LinearBlocks;
import io.rankwire.internal.collective.plan.algorithm.rooted.Rooted;
import io.rankwire.internal.collective.plan.algorithm.scan.ChainScan;
import io.rankwire.internal.collective.plan.algorithm.scan.DirectScan;
import io.rankwire.internal.collective.plan.algorithm.scan.DoublingScan;
import io.rankwire.internal.collective.plan.schedule.Collective;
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
        if (SharedMemory.covers(collective)) all.add(new SharedMemory(collective));
        switch (collective) {
            case BARRIER -> {
                all.add(new DisseminationBarrier());
                all.add(new ByAllReduce("tree", collective, new TreeAllReduce()));
                all.add(new ByAllReduce("leaders", collective, new LeaderAllReduce()));
            }
            case BCAST -> addRooted(all, collective, Rooted.bcasts(true));
            case REDUCE -> {
                addRooted(all, collective, Rooted.reduces(true));
                addByAllReduce(all, collective, new HalvingDoublingAllReduce(), new SubtreeAllReduce());
            }
            case ALL_REDUCE -> {
                all.addAll(AllReduces.flat(true));
                all.add(new LeaderAllReduce());
                all.add(new Hierarchical(collective));
                all.add(new SubtreeAllReduce());
            }
            case GATHER, SCATTER -> {
                all.add(new LinearBlocks());
                all.add(new KnomialBlocks());
                all.add(new LeaderBlocks(collective));
            }
            case ALL_GATHER -> {
                all.addAll(AllGather.flat());
                all.add(new Hierarchical(collective));
            }
            case REDUCE_SCATTER -> {
                all.addAll(ReduceScatter.flat(true));
                all.add(new Hierarchical(collective));
                addByAllReduce(
                        all, collective, new TreeAllReduce(), new HalvingDoublingAllReduce(), new SubtreeAllReduce());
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

    private static void addRooted(List<Algorithm> all, Collective collective, List<VectorAlgorithm> flat) {
        all.addAll(flat);
        all.add(new LeaderRooted(collective));
        all.add(new Hierarchical(collective));
    }

    private static void addByAllReduce(List<Algorithm> all, Collective collective, VectorAlgorithm... allReduces) {
        for (VectorAlgorithm allReduce : allReduces) {
            all.add(new ByAllReduce("allreduce-".concat(allReduce.name()), collective, allReduce));
        }
    }
}
