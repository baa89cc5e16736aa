package io.rankwire.bench.compare;

import io.rankwire.bench.Memory;
import io.rankwire.bench.Operation;
import io.rankwire.internal.settings.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs one grid under native MPI and under Rankwire in alternating rounds. */
@Command(
        name = "benchmarks/compare",
        sortOptions = false,
        showDefaultValues = true,
        mixinStandardHelpOptions = true,
        usageHelpWidth = 110,
        description = "Prints Rankwire's time over native MPI's. Run it with nothing else running.")
@SuppressWarnings("FieldCanBeFinal") // picocli sets them.
public final class Compare implements Callable<Integer> {
    /** Some lie between powers of two, and just past thresholds. */
    private static final List<String> PAIR_SIZES = List.of("8", "256", "4K", "24K", "66K", "200K", "1M", "16M");

    private static final List<String> GROUP_SIZES = List.of("8", "1K", "24K", "200K", "1M");

    @Option(names = "--ranks", split = ",", description = "Numbers of ranks. Latency and bandwidth run on 2 only.")
    private List<Integer> ranks = List.of(2, 4, 16);

    @Option(names = "--operations", split = ",", description = "Of those that mpi_baseline.c has.")
    private List<String> operations =
            List.of("latency", "bandwidth", "barrier", "bcast", "allreduce", "allgather", "reducescatter", "alltoall");

    @Option(
            names = "--sizes",
            split = ",",
            description = "Multiples of 4 bytes. By default 8 B to 16 MiB on 2 ranks, and to 1 MiB on more.")
    private @Nullable List<String> sizes;

    @Option(names = "--memory", split = ",", description = "Where Rankwire's data lies.")
    private List<Memory> memories = List.of(Memory.HEAP, Memory.NATIVE);

    @Option(
            names = "--network",
            split = ",",
            paramLabel = "TRANSPORT",
            description = "Compares these transports, such as tcp,aeron, with Open MPI's TCP, on loopback.")
    private List<String> network = List.of();

    @Option(
            names = "--peers",
            split = ",",
            paramLabel = "MPIRUN",
            description = "Native launchers. Each cell takes the best of them.")
    private List<String> launchers = List.of("mpirun.openmpi");

    @Option(names = "--rounds", description = "Each cell is the median of so many.")
    private int rounds = 15;

    @Option(
            names = "--mixed",
            description = "Also measures in a JVM that has used every type, operation and memory, and TCP.")
    private boolean mixed;

    @Option(names = "--only", description = "Measures one thing in place of the grid: ${COMPLETION-CANDIDATES}.")
    private @Nullable Special only;

    @Option(names = "--plot", paramLabel = "FILE", description = "Also draws the ratios, as SVG.")
    private @Nullable Path plot;

    private enum Special {
        /** Start, barrier and end. */
        START,
        /** The first 1,000 allReduces of 64 KiB. */
        COLD,
        OVERLAP,
        GROWTH
    }

    private final Path checkout = Path.of(System.getProperty("checkout", "."));

    private record Side(String name, List<String> options, Memory memory) {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Compare())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (only == Special.OVERLAP || only == Special.GROWTH) {
            boolean overlap = only == Special.OVERLAP;
            System.out.print(Commands.run(jrun(overlap ? 2 : 1, List.of(), overlap ? Overlap.class : Growth.class)));
            return 0;
        }
        Path folder = Files.createDirectories(checkout.resolve("benchmarks/target/native"));
        List<NativeMpi> peers = new ArrayList<>();
        for (String launcher : launchers) {
            peers.add(NativeMpi.build(
                    launcher,
                    checkout.resolve("benchmarks/native/mpi_baseline.c"),
                    folder.resolve("baseline" + peers.size())));
        }
        List<Side> sides = sides();
        var ratios = new Ratios(
                peers.stream().map(NativeMpi::version).toList(),
                sides.stream().map(Side::name).toList());
        for (int count : ranks) {
            Map<String, List<String>> programs = new LinkedHashMap<>();
            for (NativeMpi peer : peers) {
                if (peer.suits(count, !network.isEmpty()))
                    programs.put(peer.version(), peer.command(count, !network.isEmpty()));
            }
            for (Side side : sides) {
                List<String> command = jrun(count, side.options(), Baseline.class);
                command.add(side.memory().toString());
                programs.put(side.name(), command);
            }
            var match = new Match(programs, count, rounds, ratios);
            if (only == Special.START) match.start();
            else if (only == Special.COLD) match.cold();
            else match.steady(cellsOf(count));
        }
        System.out.print(ratios.format());
        if (plot != null) Files.writeString(plot, Plot.of(ratios));
        return 0;
    }

    private List<Side> sides() {
        List<Side> sides = new ArrayList<>();
        for (Memory memory : memories) {
            if (network.isEmpty()) sides.add(new Side(memory.toString(), List.of(), memory));
            if (mixed)
                sides.add(new Side(
                        "mixed " + memory, List.of("-Dmixed=true", "-Drankwire.advertised.address=127.0.0.1"), memory));
            for (String transport : network)
                sides.add(new Side(transport + " " + memory, List.of("--transports", transport), memory));
        }
        return sides;
    }

    private List<Cell> cellsOf(int count) {
        List<String> chosen = sizes != null ? sizes : count == 2 ? PAIR_SIZES : GROUP_SIZES;
        List<Cell> cells = new ArrayList<>();
        for (String name : operations) {
            Operation operation = Operation.named(name);
            if (count != 2 && operation.isPointToPoint()) continue;
            for (String size : operation == Operation.BARRIER ? List.of("0") : chosen)
                cells.add(new Cell(operation.toString(), count, Values.bytes(size)));
        }
        return cells;
    }

    private List<String> jrun(int count, List<String> options, Class<?> main) {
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
