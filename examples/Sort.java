import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankwire.*;
import io.rankwire.io.SharedFile;
import java.io.*;
import java.nio.file.Path;
import java.util.*;

/** Sorts as {@code LC_ALL=C sort}: {@code jrun -n 4 Sort.java IN OUT}. A last {@code -c} groups as {@code uniq -c}. */
public class Sort {
    public static void main(String[] args) throws IOException {
        try (Job job = Rankwire.join();
                SharedFile in = SharedFile.open(job.world(), Path.of(args[0]));
                SharedFile out = SharedFile.create(job.world(), Path.of(args[1]))) {
            var share = in.lines().map(line -> line.getBytes(UTF_8));
            List<byte[]> lines = merge(shuffle(job.world(), share.toList()));
            boolean group = List.of(args).contains("-c");
            var text = new ByteArrayOutputStream();
            for (int first = 0, end = 1; first < lines.size(); first = end++) {
                while (group && end < lines.size() && Arrays.equals(lines.get(first), lines.get(end))) end++;
                String count = group ? String.format(Locale.ROOT, "%7d ", end - first) : "";
                text.write(count.getBytes(UTF_8));
                text.write(lines.get(first));
                text.write('\n');
            }
            out.append(Span.of(text.toByteArray()));
            out.commit();
        }
    }

    /** Gives each rank the lines of one range. A sample sets the bounds, so that the ranges hold about as many each. */
    static List<List<byte[]>> shuffle(Communicator world, List<byte[]> lines) {
        List<byte[]> sample = new ArrayList<>(List.of(new byte[0]));
        for (int i = 0; i < lines.size(); i += 1 + lines.size() / 256) sample.add(lines.get(i));
        List<byte[]> all = merge(world.allGather(sample, Codec.listOf(Codec.BYTES)));
        var ranges = new TreeMap<byte[], List<byte[]>>(Arrays::compareUnsigned);
        List<List<byte[]>> buckets = new ArrayList<>();
        for (int rank = 0; rank < world.size(); rank++) {
            buckets.add(new ArrayList<>());
            ranges.put(all.get(all.size() / world.size() * rank), buckets.get(rank));
        }
        for (byte[] line : lines) ranges.floorEntry(line).getValue().add(line);
        return world.allToAll(buckets, Codec.listOf(Codec.BYTES));
    }

    static List<byte[]> merge(List<List<byte[]>> parts) {
        var lines = parts.stream().flatMap(List::stream);
        return lines.sorted(Arrays::compareUnsigned).toList();
    }
}
