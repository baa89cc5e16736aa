package io.rankwire.launcher.agent;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * How ranks are pinned to CPUs.
 *
 * @param bindTo what a rank is confined to
 * @param spreadOver what consecutive ranks alternate between; {@code NONE} fills the cores in order
 * @param coresPerRank how many cores a rank takes up
 */
public record Binding(Level bindTo, Level spreadOver, int coresPerRank) implements Serializable {
    /** A part of a machine. */
    public enum Level {
        NONE,
        CORE,
        NUMA,
        SOCKET
    }

    /** The CPUs of the {@code index}th of a machine's {@code ranks}. When ranks outnumber cores, they share. */
    BitSet cpus(CpuLayout layout, int index, int ranks) throws IOException {
        if (spreadOver == Level.NONE && bindTo != Level.CORE && coresPerRank == 1) {
            // Even blocks, or else a job smaller than one socket's cores would leave the other sockets idle.
            List<BitSet> domains = layout.domains(bindTo);
            return domains.get(ranks <= domains.size() ? index : (int) ((long) index * domains.size() / ranks));
        }
        List<BitSet> groups = layout.domains(spreadOver);
        BitSet group = groups.get(index % groups.size());
        List<BitSet> cores = new ArrayList<>(layout.domains(Level.CORE));
        cores.removeIf(core -> !core.intersects(group));
        if (coresPerRank > cores.size()) {
            throw new IOException(
                    "--cpus-per-rank " + coresPerRank + " is more than the " + cores.size() + " cores allowed here");
        }
        BitSet taken = new BitSet();
        long first = (long) (index / groups.size()) * coresPerRank;
        for (int i = 0; i < coresPerRank; i++) taken.or(cores.get((int) ((first + i) % cores.size())));
        BitSet cpus = new BitSet();
        layout.domains(bindTo).stream().filter(taken::intersects).forEach(cpus::or);
        return cpus;
    }
}
