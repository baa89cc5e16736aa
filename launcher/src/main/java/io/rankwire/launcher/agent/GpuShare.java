package io.rankwire.launcher.agent;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * How a machine's GPUs are dealt out to its ranks.
 *
 * @param perRank how many each gets, or 0 to leave them alone
 * @param shared whether ranks may get the same ones, if there are too few
 * @param nearCores whether ranks are to run on the cores near theirs
 */
public record GpuShare(int perRank, boolean shared, boolean nearCores) implements Serializable {
    public static final GpuShare NONE = new GpuShare(0, false, false);

    /** Each rank's GPUs. */
    List<List<HostGpus.Gpu>> deal(List<HostGpus.Gpu> visible, int ranks) throws IOException {
        String option = "--gpus-per-rank " + perRank + ": ";
        if (visible.isEmpty()) {
            throw new IOException(option + "no GPU is visible here; check nvidia-smi and CUDA_VISIBLE_DEVICES, and that"
                    + " the job or container was given GPUs");
        }
        if (perRank > visible.size()) throw new IOException(option + "only " + visible.size() + " are visible here");
        if ((long) perRank * ranks > visible.size() && !shared) {
            throw new IOException(
                    option + ranks + " ranks need " + perRank * ranks + " GPUs, but only " + visible.size()
                            + " are visible here; start fewer with -n, or let them share with --oversubscribe");
        }
        List<List<HostGpus.Gpu>> dealt = new ArrayList<>();
        for (int rank = 0; rank < ranks; rank++) {
            int first = rank % (visible.size() / perRank) * perRank;
            dealt.add(visible.subList(first, first + perRank));
        }
        return dealt;
    }

    /**
     * Each rank's CPUs: by {@code binding}, among those near its GPUs. Empty if that would gain nothing, or would crowd some
     * ranks onto fewer cores than they could have elsewhere.
     */
    List<BitSet> cpus(List<List<HostGpus.Gpu>> dealt, Binding binding, CpuLayout layout) throws IOException {
        BitSet allowed = layout.domains(Binding.Level.NONE).getFirst();
        List<BitSet> near = new ArrayList<>();
        for (List<HostGpus.Gpu> gpus : dealt) {
            var cpus = new BitSet();
            for (HostGpus.Gpu gpu : gpus) cpus.or(gpu.cpus());
            cpus.and(allowed);
            near.add(cpus);
        }
        if (near.stream().allMatch(allowed::equals)) return List.of();
        List<BitSet> bound = new ArrayList<>();
        for (int rank = 0; rank < near.size(); rank++) {
            BitSet cpus = near.get(rank);
            // Ranks whose sets differ but meet would each take the first cores.
            if (near.stream().anyMatch(other -> other.intersects(cpus) && !other.equals(cpus))) return List.of();
            int neighbours = (int) near.stream().filter(cpus::equals).count();
            int index =
                    (int) near.subList(0, rank).stream().filter(cpus::equals).count();
            CpuLayout part = layout.within(cpus);
            if (part.domains(Binding.Level.CORE).size() < neighbours * binding.coresPerRank()) return List.of();
            bound.add(binding.cpus(part, index, neighbours));
        }
        return bound;
    }
}
