package io.rankwire.bench.compare;

import io.rankwire.bench.Memory;
import io.rankwire.internal.settings.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the same work on two ranks under this checkout and under another, in alternating rounds. */
@Command(
        name = "benchmarks/against",
        sortOptions = false,
        showDefaultValues = true,
        mixinStandardHelpOptions = true,
        description = "Prints this checkout's time over another's. Run it with nothing else running.")
@SuppressWarnings("FieldCanBeFinal") // picocli sets them.
public final class Regression implements Callable<Integer> {
    @Parameters(paramLabel = "CHECKOUT", description = "The other checkout. Its jrun builds it if need be.")
    private Path other = Path.of(".");

    @Option(names = "--transports", description = "As for jrun.")
    private String transports = "tcp";

    @Option(names = "--tls", description = "Encrypts, as between machines.")
    private boolean tls;

    @Option(names = "--operations", split = ",", description = "Of those that jrun bench has.")
    private List<String> operations = List.of("latency");

    @Option(names = "--sizes", split = ",", description = "Multiples of 4 bytes.")
    private List<String> sizes = List.of("8", "1M");

    @Option(names = "--memory", description = "heap or native.")
    private Memory memory = Memory.HEAP;

    @Option(names = "--rounds", description = "Each cell is the median of so many.")
    private int rounds = 61;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Regression())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!Files.isExecutable(other.resolve("jrun"))) {
            System.err.println(other + " is not a checkout of Rankwire: it has no jrun");
            return 2;
        }
        Map<String, List<String>> programs = new LinkedHashMap<>();
        programs.put("other", command(other));
        programs.put("this", command(Path.of(System.getProperty("checkout", "."))));
        List<Cell> cells = new ArrayList<>();
        for (String operation : operations) {
            for (String size : sizes) cells.add(new Cell(operation, 2, Values.bytes(size)));
        }
        var ratios = new Ratios(
                List.of("other"), List.of("this"), Runtime.getRuntime().availableProcessors());
        new Match(programs, 2, rounds, ratios).turns(cells, false);
        System.out.print(ratios.format());
        return 0;
    }

    private List<String> command(Path checkout) {
        List<String> options = List.of("--transports", transports, tls ? "--tls" : "--no-tls", "-Dmemory=" + memory);
        return Compare.jrun(checkout, 2, options, Baseline.class);
    }
}
