package io.rankwire.bench.compare;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.rankwire.Blocks;
import io.rankwire.DataType;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import io.rankwire.bench.Median;
import io.rankwire.io.Checkpoint;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The checkpoint is of arrays on the heap. The plain write is by one thread, from native memory that is ready. */
@Command(
        name = "checkpoint",
        description = "Saves a checkpoint, by turns with a plain write and sync of as many bytes.")
final class Saving implements Callable<Integer> {
    private static final int RUNS = 5;
    private static final int WRITE_BYTES = 1 << 20;

    @Option(names = "-n", description = "Ranks, as threads.")
    private int ranks = 2;

    @Option(names = "--mib", description = "The size of the checkpoint, below 16,384.")
    private int mebibytes = 1024;

    @Option(names = "--folder", description = "On the file system to measure.")
    private Path folder = Path.of(".");

    @Override
    public Integer call() throws IOException {
        long[] data = new SplittableRandom(1).longs((long) mebibytes << 17).toArray();
        Path scratch = Files.createTempDirectory(folder, "checkpoint");
        Path file = scratch.resolve("file");
        double[] ours = new double[RUNS];
        double[] plain = new double[RUNS];
        try {
            Rankwire.run(ranks, world -> {
                boolean first = world.rank() == 0;
                Blocks shares = Blocks.even(data.length, ranks);
                Span shard = Span.of(data).slice(shares.offset(world.rank()), shares.count(world.rank()));
                Span ready = world.job().allocate(DataType.LONG, first ? data.length : 0);
                if (first) Span.of(data).copyTo(ready);
                for (int run = 0; run < RUNS; run++) {
                    if (first) plain[run] = writePlainly(ready.segment(), file);
                    if (first) Files.delete(file);
                    world.barrier();
                    long startNs = System.nanoTime();
                    Checkpoint.save(world, file, Map.of("weights", shard));
                    if (first) ours[run] = (System.nanoTime() - startNs) / 1e9;
                    if (first) Files.delete(file);
                }
            });
        } finally {
            Files.deleteIfExists(file);
            Files.delete(scratch);
        }
        System.out.println("| MiB | Ranks | Checkpoint, s | Plain write, s | Ratio |\n|--:|--:|--:|--:|--:|");
        System.out.printf(
                Locale.ROOT,
                "| %d | %d | %.2f | %.2f | %.2f |%n",
                mebibytes,
                ranks,
                Median.of(ours),
                Median.of(plain),
                Median.of(ours) / Median.of(plain));
        return 0;
    }

    private static double writePlainly(MemorySegment memory, Path file) throws IOException {
        long startNs = System.nanoTime();
        try (FileChannel channel = FileChannel.open(file, CREATE_NEW, WRITE)) {
            for (long at = 0; at < memory.byteSize(); at += WRITE_BYTES) {
                ByteBuffer part = memory.asSlice(at, WRITE_BYTES).asByteBuffer();
                while (part.hasRemaining()) channel.write(part);
            }
            channel.force(true);
        }
        return (System.nanoTime() - startNs) / 1e9;
    }
}
