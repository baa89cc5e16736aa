package io.rankwire.internal.settings;

import java.util.List;
import java.util.function.Function;

/** How collective algorithms are chosen. Rank 0's values hold for the whole job. */
public final class CollectiveSettings {
    /** The value of {@link #TOPOLOGY} that {@code --no-topology} sets. */
    public static final String NO_TOPOLOGY = "none";

    public static final Setting<String> ALGORITHM = new Setting<>(
            "ALGORITHM",
            "",
            Function.identity(),
            "Forces algorithms, as in `allreduce=ring`; commas separate several.");

    public static final Setting<Boolean> REPRODUCIBLE = new Setting<>(
            "REPRODUCIBLE",
            "false",
            Values::flag,
            "Makes the bits of a reduction depend only on the values and the number of ranks.");

    public static final Setting<String> TOPOLOGY = new Setting<>(
            "TOPOLOGY",
            "",
            Function.identity(),
            "A file of switches in the format of Slurm's `topology.conf`, or `none` to ignore all switches.");

    public static final Setting<String> TUNING =
            new Setting<>("TUNING", "", Function.identity(), "A file of measured times that correct the cost model.");

    static final List<Setting<?>> ALL = List.of(ALGORITHM, REPRODUCIBLE, TOPOLOGY, TUNING);

    private CollectiveSettings() {}
}
