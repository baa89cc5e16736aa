package io.rankwire.bench.compare;

import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Whole jobs of {@code examples/Sort.java}. A collector takes what heap it is given, so each job's is limited in step with
 * its rows, and a job that needed more would fail. Memory is the sum of its processes' peaks, as Linux reports them.
 */
@Command(name = "sort", description = "Sorts files of random rows, and prints the time and the memory for each row.")
final class Sorting implements Callable<Integer> {
    private static final long HEAP_BYTES_PER_ROW = 250;
    private static final long LEAST_HEAP_BYTES = 32 << 20;

    @Option(names = "-n", description = "Ranks.")
    private int ranks = 2;

    @Option(names = "--rows", split = ",", description = "The sizes of the files.")
    private List<Integer> sizes = List.of(2_000_000, 20_000_000);

    @Option(names = "--folder", description = "For the files.")
    private Path folder = Path.of(".");

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path scratch = Files.createTempDirectory(folder, "sort");
        Path in = scratch.resolve("in");
        Path out = scratch.resolve("out");
        try {
            generate(in, 1);
            sort(in, out, 1); // So that the example is compiled.
            System.out.println("| Rows | Time, s | Memory, MiB | Each, µs | Each, bytes |\n|--:|--:|--:|--:|--:|");
            for (int rows : sizes) {
                generate(in, rows);
                long startNs = System.nanoTime();
                long bytes = sort(in, out, rows);
                double seconds = (System.nanoTime() - startNs) / 1e9;
                if (Files.size(out) != Files.size(in)) throw new AssertionError("the output has another size");
                System.out.printf(
                        Locale.ROOT,
                        "| %d | %.1f | %d | %.2f | %d |%n",
                        rows,
                        seconds,
                        bytes >> 20,
                        seconds * 1e6 / rows,
                        bytes / rows);
            }
        } finally {
            for (Path path : List.of(in, out, scratch)) Files.deleteIfExists(path);
        }
        return 0;
    }

    private static void generate(Path file, int rows) throws IOException {
        var random = new SplittableRandom(rows);
        try (BufferedWriter out = Files.newBufferedWriter(file)) {
            for (int row = 0; row < rows; row++)
                out.write(Long.toString(random.nextLong(1L << 50), 36) + ",shop" + random.nextInt(1000) + "," + row
                        + "\n");
        }
    }

    /** Returns the job's memory. */
    private long sort(Path in, Path out, int rows) throws IOException, InterruptedException {
        Path checkout = Path.of(System.getProperty("checkout", "."));
        Process job = Commands.start(List.of(
                checkout.resolve("jrun").toString(),
                "-n",
                "" + ranks,
                "--timeout",
                "10m",
                "-Xmx" + (LEAST_HEAP_BYTES + HEAP_BYTES_PER_ROW * rows / ranks) / 1024 + "k",
                checkout.resolve("examples/Sort.java").toString(),
                in.toString(),
                out.toString()));
        Map<Long, Long> peaks = new HashMap<>();
        while (!job.waitFor(100, TimeUnit.MILLISECONDS))
            job.descendants().forEach(process -> peaks.merge(process.pid(), peakOf(process), Math::max));
        Commands.awaitSuccess(job, "the sort of " + rows + " rows");
        return peaks.values().stream().mapToLong(Long::longValue).sum();
    }

    private static long peakOf(ProcessHandle process) {
        try {
            return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                    .filter(line -> line.startsWith("VmHWM:"))
                    .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException hasEnded) {
            return 0;
        }
    }
}
