import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankwire.*;
import io.rankwire.io.SharedFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.*;

/**
 * Sorts the lines of a large text file as {@code LC_ALL=C sort} does: {@code jrun -n 4 examples/Sort.java in.txt out.txt}.
 * With {@code -c} after the files, it groups equal lines as {@code sort | uniq -c} does.
 */
public class Sort {
    private static final Codec<List<byte[]>> LINES = Codec.listOf(Codec.BYTES);
    private static final int SAMPLES = 256;

    public static void main(String[] args) throws IOException {
        try (Job job = Rankwire.join();
                SharedFile in = SharedFile.open(job.world(), Path.of(args[0]));
                SharedFile out = SharedFile.create(job.world(), Path.of(args[1]))) {
            List<byte[]> lines = shuffle(
                    job.world(), in.lines().map(line -> line.getBytes(UTF_8)).toList());
            lines.sort(Arrays::compareUnsigned);
            boolean group = List.of(args).contains("-c");
            var text = new ByteArrayOutputStream();
            for (int first = 0, end = 1; first < lines.size(); first = end++) {
                while (group && end < lines.size() && Arrays.equals(lines.get(first), lines.get(end))) end++;
                if (group)
                    text.write(String.format(Locale.ROOT, "%7d ", end - first).getBytes(UTF_8));
                text.write(lines.get(first));
                text.write('\n');
            }
            out.append(Span.of(text.toByteArray()));
            out.commit();
        }
    }

    /** Gives each rank the lines of one range. The ranges' bounds come from a sample, so they hold about as many each. */
    static List<byte[]> shuffle(Communicator world, List<byte[]> lines) {
        List<byte[]> sample = new ArrayList<>(List.of(new byte[0]));
        for (int i = 0; i < lines.size(); i += 1 + lines.size() / SAMPLES) sample.add(lines.get(i));
        List<byte[]> all = world.allGather(sample, LINES).stream()
                .flatMap(List::stream)
                .sorted(Arrays::compareUnsigned)
                .toList();
        var owners = new TreeMap<byte[], Integer>(Arrays::compareUnsigned);
        List<List<byte[]>> buckets = new ArrayList<>();
        for (int rank = 0; rank < world.size(); rank++) {
            owners.put(all.get(all.size() / world.size() * rank), rank);
            buckets.add(new ArrayList<>());
        }
        for (byte[] line : lines)
            buckets.get(owners.floorEntry(line).getValue()).add(line);
        List<byte[]> mine = new ArrayList<>();
        world.allToAll(buckets, LINES).forEach(mine::addAll);
        return mine;
    }
}
