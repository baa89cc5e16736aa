package io.rankwire.bench.tune;

import io.rankwire.Communicator;
import io.rankwire.bench.Memory;
import io.rankwire.bench.RankCommand;
import io.rankwire.internal.api.comm.AlgorithmTrials;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.select.Algorithms;
import io.rankwire.internal.collective.plan.select.Tuning;
import io.rankwire.internal.topology.Link;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The program that each rank of {@code jrun tune} runs. */
@Command(
        name = "jrun tune [jrun's options]",
        sortOptions = false,
        showDefaultValues = true,
        usageHelpWidth = 110,
        description = "Times every algorithm on these ranks, and writes a file for --tuning.")
@SuppressWarnings("FieldCanBeFinal") // picocli sets them.
public final class Tune extends RankCommand {
    private static final int SIZE_STEP = 4;
    private static final int BAR_WIDTH = 30;
    private static final boolean ON_TERMINAL = Boolean.getBoolean("jrun.terminal");

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "On rank 0's host. Times for other layouts in it are kept.")
    private Path output = Path.of("rankwire.tuning");

    @Option(names = "--collectives", split = ",", paramLabel = "NAME", description = "By default all.")
    private @Nullable List<String> names;

    @Option(
            names = {"-e", "--maxbytes"},
            paramLabel = "SIZE",
            description = "The largest vector.")
    private long maxBytes = 16 << 20;

    @Option(names = "--memory", paramLabel = "KIND", description = "heap or native.")
    private Memory memory = Memory.HEAP;

    @Option(names = "--warm-up", paramLabel = "SECONDS", description = "For the JIT compiler, before each collective.")
    private double warmSeconds = 2;

    @Option(
            names = "--check",
            description = "Writes nothing. Times other sizes, and says how near each choice is to the best.")
    private boolean check;

    public static void main(String[] args) {
        new Tune().runInJob(args);
    }

    @Override
    protected int run(Communicator world) throws IOException {
        require(world.size() > 1, "tuning needs at least two ranks");
        require(memory != Memory.CUDA, "collectives run on copies in host memory; tune with --memory native");
        require(maxBytes >= 64 && maxBytes <= 1 << 30, "-e must be from 64 to 1G");
        require(warmSeconds >= 0 && warmSeconds <= 600, "--warm-up must be from 0 to 600");
        List<Race> races = races(world);
        if (check) return check(races);
        TuningStore store = openOnRankZero(world);
        Link within = LinkGauge.measure(world, true, memory, warmSeconds / 4);
        Link between = LinkGauge.measure(world, false, memory, warmSeconds / 4);
        Map<Collective, Map<String, SortedMap<Long, Double>>> times = new LinkedHashMap<>();
        for (int i = 0; i < races.size(); i++) {
            Race race = races.get(i);
            var algorithms = times.computeIfAbsent(race.collective(), _ -> new LinkedHashMap<>());
            time(races, i)
                    .forEach((name, nanos) -> algorithms
                            .computeIfAbsent(name, _ -> new TreeMap<>())
                            .put(race.bytes(), nanos));
        }
        List<Tuning.Series> series = new ArrayList<>();
        int hosts = AlgorithmTrials.hosts(world);
        times.forEach((collective, algorithms) -> algorithms.forEach(
                (name, nanos) -> series.add(new Tuning.Series(collective, name, world.size(), hosts, nanos))));
        if (store != null) store.add(new Tuning(within, between, null, series));
        out().println("wrote " + output + "; use it with jrun --tuning, or RANKWIRE_TUNING");
        return 0;
    }

    private int check(List<Race> races) {
        List<Double> ratios = new ArrayList<>();
        List<String> rows = new ArrayList<>();
        for (int i = 0; i < races.size(); i++) {
            Race race = races.get(i);
            Map<String, Double> nanos = time(races, i);
            var best = Collections.min(nanos.entrySet(), Map.Entry.comparingByValue());
            ratios.add(Objects.requireNonNull(nanos.get(race.choice())) / best.getValue());
            rows.add(String.format(
                    Locale.ROOT,
                    "%-14s %9d  %-24s %-24s %5.2f",
                    race.collective().method(),
                    race.bytes(),
                    race.choice(),
                    best.getKey(),
                    ratios.getLast()));
        }
        out().printf("%-14s %9s  %-24s %-24s %5s%n", "collective", "bytes", "choice", "best", "ratio");
        rows.forEach(out()::println);
        out().printf(
                        Locale.ROOT,
                        "%d cells: %d within 10%% of the best, %d within 30%%, worst %.2f%n",
                        ratios.size(),
                        ratios.stream().filter(ratio -> ratio <= 1.1).count(),
                        ratios.stream().filter(ratio -> ratio <= 1.3).count(),
                        Collections.max(ratios));
        return 0;
    }

    /** Runs one race behind the progress bar. */
    private Map<String, Double> time(List<Race> races, int index) {
        Race race = races.get(index);
        boolean first = index == 0 || races.get(index - 1).collective() != race.collective();
        if (ON_TERMINAL) showProgress(index, races.size(), race.collective().method() + " " + race.bytes());
        else if (first)
            err().println(100 * index / races.size() + "% " + race.collective().method());
        Map<String, Double> nanos = race.run(first ? warmSeconds : warmSeconds / 20);
        if (index == races.size() - 1) {
            if (ON_TERMINAL) showProgress(races.size(), races.size(), "");
            err().println(ON_TERMINAL ? "" : "100%");
        }
        return nanos;
    }

    private void showProgress(int done, int all, String label) {
        int filled = BAR_WIDTH * done / all;
        err().printf(
                        "\r[%s%s] %3d%% %-24s",
                        "#".repeat(filled), " ".repeat(BAR_WIDTH - filled), 100 * done / all, label);
        err().flush();
    }

    /** A check takes the sizes halfway between the tuned ones. */
    private List<Race> races(Communicator world) {
        List<Race> races = new ArrayList<>();
        for (Collective collective : collectives()) {
            for (long bytes = check ? 32 : 16; bytes <= maxBytes; bytes *= SIZE_STEP) {
                Race race = Race.of(world, collective, bytes, memory);
                if (races.isEmpty() || !races.getLast().equals(race)) races.add(race);
            }
        }
        return races;
    }

    private List<Collective> collectives() {
        try {
            return names == null
                    ? List.of(Collective.values())
                    : names.stream().map(Algorithms::collective).distinct().toList();
        } catch (IllegalArgumentException e) {
            throw usage(String.valueOf(e.getMessage()));
        }
    }

    private @Nullable TuningStore openOnRankZero(Communicator world) {
        TuningStore store = null;
        String problem = "";
        try {
            if (world.rank() == 0) store = new TuningStore(output);
        } catch (IOException | IllegalArgumentException e) {
            problem = e.getMessage() + "; name another file with -o";
        }
        require(world.bcast(store != null, 0), problem);
        return store;
    }
}
