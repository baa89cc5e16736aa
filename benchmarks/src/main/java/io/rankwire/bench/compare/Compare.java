package io.rankwire.bench.compare;

import io.rankwire.bench.Memory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the same work under native MPI and under Rankwire in alternating rounds. */
@Command(
        name = "benchmarks/compare",
        sortOptions = false,
        mixinStandardHelpOptions = true,
        usageHelpWidth = 110,
        description = "Prints Rankwire's time over native MPI's. Run it with nothing else running.")
@SuppressWarnings("FieldCanBeFinal") // picocli sets them.
public final class Compare implements Callable<Integer> {
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    @Parameters(paramLabel = "PART", description = "Of ${COMPLETION-CANDIDATES}. By default all but the last two.")
    private @Nullable List<Part> parts;

    @Mixin
    private Scope scope = new Scope();

    @Option(
            names = "--modes",
            split = ",",
            description = "default, and host for --ranks-per-jvm host. By default both.")
    private List<Mode> modes = List.of(Mode.values());

    @Option(names = "--transports", split = ",", description = "For the part network. By default ${DEFAULT-VALUE}.")
    private List<String> transports = List.of("tcp", "aeron");

    @Option(
            names = "--peers",
            split = ",",
            paramLabel = "MPIRUN",
            description = "Native launchers. Each cell takes the best of them. By default ${DEFAULT-VALUE}.")
    private List<String> launchers = List.of("mpirun.openmpi");

    @Option(names = "--mixed", description = "Lets each JVM first use every type, operation and memory, and TCP.")
    private boolean mixed;

    @Option(
            names = "--output",
            paramLabel = "FOLDER",
            description = "For performance.csv, performance.svg and warm-up.svg. A part replaces only its own rows. "
                    + "By default benchmarks/target/compare.")
    private @Nullable Path output;

    private final Path checkout = Path.of(System.getProperty("checkout", "."));
    private final List<NativeMpi> peers = new ArrayList<>();

    public static void main(String[] args) {
        System.exit(new CommandLine(new Compare())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path folder = Objects.requireNonNullElse(output, checkout.resolve("benchmarks/target/compare"));
        Map<Part, Ratios> results = new EnumMap<>(Part.class);
        for (Part part : parts != null
                ? parts
                : Stream.of(Part.values()).filter(Part::compares).toList()) {
            long startNs = System.nanoTime();
            String table;
            if (part.compares()) {
                Ratios ratios = measure(part);
                results.put(part, ratios);
                save(part, ratios, Files.createDirectories(folder));
                table = part == Part.CURVE ? "Drawn in warm-up.svg.\n" : ratios.format();
            } else {
                boolean overlap = part == Part.OVERLAP;
                table = Commands.run(
                        jrun(checkout, overlap ? 2 : 1, List.of(), overlap ? Overlap.class : Growth.class));
            }
            System.out.println("## " + part.title + "\n\n" + table);
            System.err.println(part + " took " + (System.nanoTime() - startNs) / 1_000_000_000 + " s");
        }
        if (!results.isEmpty())
            System.out.println("## Summary\n\n" + Summary.of(results, CORES) + "\nThe data and plots are in " + folder);
        return 0;
    }

    private Ratios measure(Part part) throws IOException, InterruptedException {
        if (peers.isEmpty()) buildPeers();
        List<String> ours = scope.ranks(part).stream()
                .flatMap(count -> sides(part, count).keySet().stream())
                .distinct()
                .toList();
        var ratios = new Ratios(peers.stream().map(NativeMpi::version).toList(), ours, CORES);
        for (int count : scope.ranks(part)) {
            List<Cell> cells = scope.cells(part, count);
            switch (part) {
                case JOBS -> {
                    for (Cell cell : cells)
                        match(part, count, List.of(), ratios).wholeJob(cell);
                }
                case CURVE -> {
                    for (Cell cell : cells)
                        match(part, count, List.of(), ratios).curve(cell);
                }
                case EARLY -> {
                    // Each operation has fresh jobs, so that none profits from the time that another has run.
                    for (String operation :
                            cells.stream().map(Cell::operation).distinct().toList()) {
                        List<Cell> own = cells.stream()
                                .filter(cell -> cell.operation().equals(operation))
                                .toList();
                        String sizes = own.stream()
                                .map(cell -> Long.toString(cell.bytes()))
                                .collect(Collectors.joining(","));
                        match(part, count, List.of("-Dearly=" + sizes), ratios).turns(own, false);
                    }
                }
                default ->
                    match(part, count, scope.brief ? List.of("-Dpatience=4") : List.of(), ratios)
                            .turns(cells, part == Part.REWRITE);
            }
        }
        return ratios;
    }

    private void buildPeers() throws IOException, InterruptedException {
        Path source = checkout.resolve("benchmarks/native/mpi_baseline.c");
        Path folder = Files.createDirectories(checkout.resolve("benchmarks/target/native"));
        for (String launcher : launchers)
            peers.add(NativeMpi.build(launcher, source, folder.resolve("baseline" + peers.size())));
    }

    private Match match(Part part, int count, List<String> properties, Ratios ratios) {
        boolean network = part == Part.NETWORK;
        Map<String, List<String>> programs = new LinkedHashMap<>();
        for (NativeMpi peer : peers) {
            if (peer.suits(count, network)) programs.put(peer.version(), peer.command(count, network));
        }
        Class<?> main = part == Part.JOBS || part == Part.CURVE ? WholeJob.class : Baseline.class;
        sides(part, count).forEach((name, options) -> {
            options.addAll(properties);
            if (mixed) options.addAll(List.of("-Dmixed=true", "-Drankwire.advertised.address=127.0.0.1"));
            programs.put(name, jrun(checkout, count, options, main));
        });
        return new Match(programs, count, scope.rounds(part), ratios);
    }

    /** The names of Rankwire's contenders, with their options for jrun. */
    private Map<String, List<String>> sides(Part part, int count) {
        Map<String, List<String>> sides = new LinkedHashMap<>();
        for (Memory memory : scope.memories(part, count)) {
            String where = "-Dmemory=" + memory;
            if (part == Part.NETWORK) {
                for (String transport : transports) {
                    String name = Mode.DEFAULT + " " + transport + " " + memory;
                    sides.put(name, new ArrayList<>(List.of("--transports", transport, where)));
                }
                continue;
            }
            for (Mode mode : modes) {
                List<String> options = new ArrayList<>(mode.options());
                if (memory != Memory.HEAP) options.add(where);
                sides.put(mode + " " + memory, options);
            }
        }
        return sides;
    }

    private static void save(Part part, Ratios ratios, Path folder) throws IOException {
        Path data = folder.resolve("performance.csv");
        var rows = new StringBuilder(Ratios.CSV_HEADER + "\n");
        if (Files.exists(data)) {
            for (String row : Files.readAllLines(data)) {
                if (!row.equals(Ratios.CSV_HEADER) && !row.startsWith(part + ","))
                    rows.append(row).append('\n');
            }
        }
        Files.writeString(data, rows + ratios.csv(part.toString()));
        if (part == Part.GRID) Files.writeString(folder.resolve("performance.svg"), GridPlot.of(ratios));
        if (part == Part.CURVE) Files.writeString(folder.resolve("warm-up.svg"), CurvePlot.of(ratios));
    }

    static List<String> jrun(Path checkout, int count, List<String> options, Class<?> main) {
        List<String> command =
                new ArrayList<>(List.of(checkout.resolve("jrun").toString(), "-n", Integer.toString(count)));
        command.addAll(options);
        command.addAll(List.of(
                "-cp",
                checkout.resolve("launcher/target/lib/rankwire-benchmarks.jar").toString(),
                main.getName()));
        return command;
    }
}
