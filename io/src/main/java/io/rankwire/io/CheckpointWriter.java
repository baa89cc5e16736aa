package io.rankwire.io;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankwire.Blocks;
import io.rankwire.Codec;
import io.rankwire.Communicator;
import io.rankwire.DataType;
import io.rankwire.Op;
import io.rankwire.Span;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One rank's part in saving a checkpoint: the ranks agree on the layout, write their shards, and rank 0 adds the header. */
final class CheckpointWriter {
    /** Shorter shards are written together with the other ranks'. */
    private static final int SHORT_SHARD_BYTES = 64 << 10;

    private static final int MAX_NAME_CHARS = 10_000;

    private final SharedFile file;
    private final Team team;
    private final Communicator comm;

    /** In the file's order: the widest types first, so that every entry is aligned. */
    private final List<Shard> shards = new ArrayList<>();

    private record Shard(String name, Span span, @Nullable List<Long> shape) {
        /** All ranks must have the same. */
        String description() {
            return "'" + name + "' of " + span.type() + (shape == null ? "" : " with shape " + shape);
        }
    }

    private CheckpointWriter(SharedFile file) {
        this.file = file;
        this.team = file.team;
        this.comm = team.comm;
    }

    static void save(
            Communicator communicator, Path path, Map<String, ? extends Span> spans, Map<String, long[]> shapes)
            throws IOException {
        try (SharedFile file = Opening.create(communicator, path, FileCall.SAVE)) {
            file.collective(FileCall.SAVE, () -> {
                new CheckpointWriter(file).write(spans, shapes);
                file.commit();
                return file;
            });
        }
    }

    private void write(Map<String, ? extends Span> spans, Map<String, long[]> shapes) throws IOException {
        team.attempt(() -> collect(spans, shapes));
        team.agree();
        compareWithFirstRank();
        long[] totals = shards.stream().mapToLong(shard -> shard.span.count()).toArray();
        long[] before = new long[totals.length];
        comm.exclusiveScan(Span.of(totals), Span.of(before), Op.SUM);
        comm.allReduce(Span.of(totals), Op.SUM);
        List<Entry> entries = layOut(totals);
        Checksums checksums =
                Checksums.forData(entries.isEmpty() ? 0 : entries.getLast().end());

        long[] dataStart = new long[1];
        if (comm.rank() == 0) team.attempt(() -> dataStart[0] = Header.write(entries, checksums).length);
        long[] offsets = new long[totals.length];
        Arrays.setAll(
                offsets,
                i -> entries.get(i).start()
                        + before[i] * shards.get(i).span.type().bytes());
        writeShards(team.agree(dataStart)[0], offsets, checksums);

        Span sums = Span.of(checksums.sums());
        comm.reduce(sums, sums, Op.BIT_XOR, 0);
        if (comm.rank() == 0) team.attempt(() -> file.moveHere(0, Span.of(Header.write(entries, checksums)), true));
    }

    private void collect(Map<String, ? extends Span> spans, Map<String, long[]> shapes) {
        if (spans == null || shapes == null) throw wrong("a map is null");
        for (String name : shapes.keySet()) {
            if (!spans.containsKey(name)) throw wrong("there is a shape for '" + name + "', but no span");
        }
        spans.forEach((name, span) -> {
            if (name == null
                    || name.equals(Header.METADATA)
                    || name.length() > MAX_NAME_CHARS
                    || !UTF_8.newEncoder().canEncode(name)) {
                throw wrong("an entry is named '" + HeaderParser.shown(name) + "'; a name is text of up to "
                        + MAX_NAME_CHARS + " characters, other than " + Header.METADATA);
            }
            Bytes.readable(span);
            long[] shape = shapes.get(name);
            shards.add(new Shard(
                    name,
                    span,
                    shape == null ? null : Arrays.stream(shape).boxed().toList()));
        });
        shards.sort(Comparator.comparingInt((Shard shard) -> -shard.span.type().bytes())
                .thenComparing(Shard::name));
    }

    private void compareWithFirstRank() throws IOException {
        List<String> own = shards.stream().map(Shard::description).toList();
        // A description that holds the separator is cut alike on all ranks.
        String joined = own.stream().map(text -> text + "\0").collect(Collectors.joining());
        String firsts = comm.bcast(joined, Codec.STRING, 0);
        team.attempt(() -> {
            if (joined.equals(firsts)) return;
            String[] mine = joined.split("\0", -1);
            String[] theirs = firsts.split("\0", -1);
            int at = Math.min(Arrays.mismatch(mine, theirs), Math.min(mine.length, theirs.length) - 1);
            throw wrong(
                    "rank " + comm.rank() + " passed " + orNothing(mine[at]) + " where rank 0 passed "
                            + orNothing(theirs[at])
                            + "; every rank must pass the same names, types and shapes, with an empty span where it has no part");
        });
        team.agree();
    }

    /** All ranks have the same numbers, so they throw alike. */
    private List<Entry> layOut(long[] totals) {
        List<Entry> entries = new ArrayList<>();
        long start = 0;
        for (int i = 0; i < totals.length; i++) {
            Shard shard = shards.get(i);
            List<Long> shape = shard.shape == null ? List.of(totals[i]) : shard.shape;
            if (Entry.countOf(shape) != totals[i]) {
                throw wrong("the ranks' spans for " + shard.description() + " have " + totals[i]
                        + " elements in all; a shape is that of the whole entry, in up to " + Entry.MAX_DIMENSIONS
                        + " dimensions");
            }
            DataType type = shard.span.type();
            entries.add(new Entry(shard.name, Entry.dtypeOf(type), shape, start, start + totals[i] * type.bytes()));
            start = entries.getLast().end();
        }
        return entries;
    }

    /** The bytes that are summed are the very ones that are written, even if the program changes its own meanwhile. */
    private void writeShards(long dataStart, long[] offsets, Checksums checksums) throws IOException {
        Span buffer = comm.job().allocate(DataType.BYTE, Handle.BUFFER_BYTES);
        List<Span> shortOnes = new ArrayList<>(List.of(Span.of(new byte[0])));
        LongStream.Builder shortOffsets = LongStream.builder().add(0);
        team.attempt(() -> {
            for (int i = 0; i < offsets.length; i++) {
                Span bytes = Bytes.readable(shards.get(i).span);
                for (long done = 0; done < bytes.count(); done += buffer.count()) {
                    Span staged = buffer.slice(0, Math.min(buffer.count(), bytes.count() - done));
                    bytes.slice(done, staged.count()).copyTo(staged);
                    checksums.add(offsets[i] + done, staged.segment().asByteBuffer());
                    if (bytes.count() >= SHORT_SHARD_BYTES) {
                        file.moveHere(dataStart + offsets[i] + done, staged, true);
                    } else {
                        shortOnes.add(Span.of(staged.segment().toArray(JAVA_BYTE)));
                        shortOffsets.add(dataStart + offsets[i]);
                    }
                }
            }
        });
        long[] lengths = shortOnes.stream().mapToLong(Span::count).toArray();
        file.writeAll(Blocks.at(shortOffsets.build().toArray(), lengths), Span.concat(shortOnes));
    }

    private static String orNothing(String description) {
        return description.isEmpty() ? "nothing more" : HeaderParser.shown(description);
    }

    private static IllegalArgumentException wrong(String problem) {
        return new IllegalArgumentException(FileCall.SAVE + ": " + problem);
    }
}
