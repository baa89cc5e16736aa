package io.rankwire.system.data;

import io.rankwire.Codec;
import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Grid;
import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.RankFailedException;
import io.rankwire.Rankwire;
import io.rankwire.Span;
import io.rankwire.io.Checkpoint;
import io.rankwire.io.SharedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The jobs of this package's tests, by name. */
public final class DataPrograms {
    private DataPrograms() {}

    private interface Attempt {
        void run() throws IOException;
    }

    public static void main(String[] args) throws IOException {
        try (Job job = Rankwire.join()) {
            Communicator world = job.world();
            switch (args[0]) {
                case "disk" -> troubleWithTheDisk(world, Path.of(args[1]));
                case "kill" -> lossBeforeCommit(world, Path.of(args[1]));
                case "shuffle" -> hugeShuffle(world);
                case "safetensors" -> safetensors(world, Path.of(args[1]), Path.of(args[2]));
                default -> regions(world);
            }
        }
    }

    /** The first two ranks share a small file system, which the third does not see. */
    private static void troubleWithTheDisk(Communicator world, Path path) throws IOException {
        Communicator host = world.splitByHost();
        if (host.size() == 2) Checkpoint.save(host, path, Map.of("step", Span.of(new long[] {7})));
        tell("create", () -> SharedFile.create(world, path).close());
        tell("open", () -> Checkpoint.open(world, path).close());
        if (host.size() < 2) return;
        Span large = Span.of(new byte[host.rank() == 1 ? 100 << 20 : 0]);
        tell("save", () -> Checkpoint.save(host, path, Map.of("step", large)));
        tell("commit", () -> {
            try (SharedFile file = SharedFile.create(host, path)) {
                file.write(0, large);
                file.commit();
            }
        });
        try (Checkpoint earlier = Checkpoint.open(host, path)) {
            long[] step = new long[2];
            earlier.read("step", 0, Span.of(step));
            host.barrier();
            try (Stream<Path> files = Files.list(path.getParent())) {
                System.out.println("kept " + Arrays.toString(step) + " in " + files.toList());
            }
        }
    }

    private static void lossBeforeCommit(Communicator world, Path path) {
        tell("commit", () -> {
            try (SharedFile file = SharedFile.create(world, path)) {
                file.append(Span.of(new byte[1000]));
                if (world.rank() == 0) Runtime.getRuntime().halt(137);
                file.commit();
            }
        });
    }

    /** Rank 0 sends itself, and gets from the other, 1.1 GB. Rank 1 sends that to both. */
    private static void hugeShuffle(Communicator world) {
        long[] large = new long[137_500_000];
        large[large.length - 1] = 1L + world.rank();
        List<long[]> outgoing = new ArrayList<>(Collections.nCopies(2, large));
        if (world.rank() == 0) outgoing.set(1, new long[1]);
        List<long[]> got = world.allToAll(outgoing, Codec.LONGS.withLimit(1_200_000_000));
        System.out.println(got.stream()
                .map(array -> array.length + ":" + array[array.length - 1])
                .toList());
    }

    private static void safetensors(Communicator world, Path theirs, Path ours) throws IOException {
        int rank = world.rank();
        try (Checkpoint file = Checkpoint.open(world, theirs)) {
            float[] row = new float[3];
            short[] half = new short[1];
            file.read("matrix", 3L * rank, Span.of(row));
            file.read("halves", rank, Span.of(half).as(DataType.FLOAT16));
            System.out.println(Arrays.toString(file.shape("matrix")) + Arrays.toString(row)
                    + Float.float16ToFloat(half[0]) + " " + file.type("pixels") + " " + file.count("scalar"));
        }
        Checkpoint.save(
                world,
                ours,
                Map.of(
                        "bool", Span.of(new boolean[] {rank == 1}),
                        "int8", Span.of(new byte[] {(byte) -rank}),
                        "int16", Span.of(new short[] {(short) -rank}),
                        "uint16", Span.of(new char[] {(char) -rank}),
                        "int32", Span.of(new int[] {-rank}),
                        "int64", Span.of(new long[rank]),
                        "float16",
                                Span.of(new short[] {Float.floatToFloat16(rank + 0.5f)})
                                        .as(DataType.FLOAT16),
                        "float32", Span.of(new float[] {rank, 0.25f}),
                        "float64 é", Span.of(new double[0])),
                Map.of("float32", new long[] {2, 2}, "int64", new long[0]));
    }

    private static void regions(Communicator world) {
        Job job = world.job();
        try (Grid ring = Grid.of(world, new int[1], true)) {
            for (int step = 0; step < 100; step++) {
                try (var _ = job.region("a \"step\"\n")) {
                    ring.allToAll(Span.of(new int[2]), Span.of(new int[2]));
                    try (var _ = job.region("inner")) {
                        world.allReduce(step, Op.SUM);
                    }
                }
            }
        }
        Job.Region first = job.region("crossing");
        try (var _ = job.region("crossed")) {
            first.close();
        }
    }

    private static void tell(String what, Attempt attempt) {
        try {
            attempt.run();
            System.out.println(what + " succeeded");
        } catch (IOException | RankFailedException e) {
            System.out.println(what + ": " + e.getMessage());
        }
    }
}
