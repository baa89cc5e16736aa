package io.rankwire.internal.collective.plan.select;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.settings.Values;
import io.rankwire.internal.topology.HostSpeed;
import io.rankwire.internal.topology.Link;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes tuning files. The last line shows that nothing was cut off.
 *
 * <pre>
 * rankwire-tuning 1
 * link within-host latency-us=0.15 overhead-us=0.05 gb/s=10
 * host reduce-gb/s=20 copy-gb/s=15 switch-us=2
 * time allreduce ring ranks=16 hosts=4 8=41.5 64K=130 16M=9800
 * end
 * </pre>
 */
public final class TuningFile {
    private static final String MAGIC = "rankwire-tuning";
    private static final String VERSION = "1";
    private static final double NS_PER_US = 1000;

    private @Nullable Link withinHost;
    private @Nullable Link betweenHosts;
    private @Nullable HostSpeed speed;
    private final List<Tuning.Series> series = new ArrayList<>();
    private final Set<String> seen = new HashSet<>();
    private boolean started;
    private boolean ended;

    private TuningFile() {}

    /** Throws {@link IllegalArgumentException} with the file's name and the line. */
    public static Tuning parse(String name, String text) {
        var file = new TuningFile();
        int number = 0;
        try {
            for (String line : text.lines().toList()) {
                number++;
                String content =
                        line.split("#", 2)[0].replaceAll("\\h", " ").strip().toLowerCase(Locale.ROOT);
                if (!content.isEmpty())
                    file.read(List.of(content.replaceAll("\\s+", " ")
                            .replaceAll(" ?= ?", "=")
                            .split(" ", -1)));
            }
            if (!file.started) throw foreign();
            if (!file.ended) throw new IllegalArgumentException("the file is cut short: its last line must be 'end'");
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(name + ":" + Math.max(1, number) + ": " + e.getMessage(), e);
        }
        return new Tuning(file.withinHost, file.betweenHosts, file.speed, List.copyOf(file.series));
    }

    public static String format(Tuning tuning) {
        var text = new StringBuilder(MAGIC + " " + VERSION + "\n");
        format(text, "within-host", tuning.withinHost());
        format(text, "between-hosts", tuning.betweenHosts());
        HostSpeed speed = tuning.speed();
        if (speed != null) {
            text.append("host reduce-gb/s=%s copy-gb/s=%s switch-us=%s\n"
                    .formatted(
                            figure(speed.reduceBytesPerNs()),
                            figure(speed.copyBytesPerNs()),
                            micros(speed.switchNs())));
        }
        text.append("# Each pair is the size of the whole vector and the microseconds that a call took.\n");
        for (Tuning.Series row : tuning.series()) {
            text.append("time %s %s ranks=%s hosts=%s"
                    .formatted(Algorithms.key(row.collective()), row.algorithm(), row.ranks(), row.hosts()));
            row.nanosByBytes().forEach((bytes, nanos) -> text.append(" " + size(bytes) + "=" + micros(nanos)));
            text.append('\n');
        }
        return text.append("end\n").toString();
    }

    private void read(List<String> words) {
        if (!started) {
            if (words.size() != 2 || !words.getFirst().equals(MAGIC)) throw foreign();
            if (!words.get(1).equals(VERSION)) {
                throw new IllegalArgumentException("this is format " + words.get(1)
                        + ", and this Rankwire reads format " + VERSION + "; measure again");
            }
            started = true;
            return;
        }
        if (ended) throw new IllegalArgumentException("nothing may follow 'end'");
        switch (words.getFirst()) {
            case "link" -> readLink(words);
            case "host" -> readHost(words);
            case "time" -> readTimes(words);
            case "end" -> ended = true;
            default -> throw new IllegalArgumentException("expected a line that starts with link, host, time or end");
        }
    }

    private void readLink(List<String> words) {
        String kind = words.size() > 1 ? words.get(1) : "";
        if (!kind.equals("within-host") && !kind.equals("between-hosts")) {
            throw new IllegalArgumentException("expected link within-host or link between-hosts");
        }
        once("link " + kind);
        Map<String, String> fields = fields(words, 2);
        var link = new Link(
                number(fields, "latency-us") * NS_PER_US,
                number(fields, "overhead-us") * NS_PER_US,
                positive(fields, "gb/s"));
        requireNoMore(fields);
        if (kind.equals("within-host")) withinHost = link;
        else betweenHosts = link;
    }

    private void readHost(List<String> words) {
        once("host");
        Map<String, String> fields = fields(words, 1);
        speed = new HostSpeed(
                positive(fields, "reduce-gb/s"),
                positive(fields, "copy-gb/s"),
                number(fields, "switch-us") * NS_PER_US);
        requireNoMore(fields);
    }

    private void readTimes(List<String> words) {
        if (words.size() < 6) {
            throw new IllegalArgumentException("expected a line such as: time allreduce ring ranks=16 hosts=4 64K=130");
        }
        Collective collective = Algorithms.collective(words.get(1));
        String algorithm = Algorithms.name(collective, words.get(2));
        Map<String, String> fields = fields(words, 3);
        int ranks = Values.natural(take(fields, "ranks"));
        int hosts = Values.natural(take(fields, "hosts"));
        if (hosts < 1 || hosts > ranks)
            throw new IllegalArgumentException("hosts must be from 1 to the number of ranks");
        once("time " + Algorithms.key(collective) + " " + algorithm + " ranks=" + ranks + " hosts=" + hosts);
        SortedMap<Long, Double> times = new TreeMap<>();
        for (String size : List.copyOf(fields.keySet())) {
            if (times.put(Values.bytes(size), positive(fields, size) * NS_PER_US) != null) throw twice("size " + size);
        }
        series.add(new Tuning.Series(collective, algorithm, ranks, hosts, times));
    }

    private void once(String what) {
        if (!seen.add(what)) throw twice(what);
    }

    private static Map<String, String> fields(List<String> words, int first) {
        Map<String, String> fields = new LinkedHashMap<>();
        for (String word : words.subList(first, words.size())) {
            String[] sides = word.split("=", -1);
            if (sides.length != 2) throw new IllegalArgumentException("expected name=value, not '" + word + "'");
            if (fields.put(sides[0], sides[1]) != null) throw twice(sides[0]);
        }
        return fields;
    }

    private static String take(Map<String, String> fields, String name) {
        String value = fields.remove(name);
        if (value == null) throw new IllegalArgumentException(name + "= is missing");
        return value;
    }

    private static double number(Map<String, String> fields, String name) {
        String value = take(fields, name);
        if (!value.matches("\\d{1,15}(\\.\\d{1,15})?")) {
            throw new IllegalArgumentException(name + "=" + value + ": expected a number such as 12.5");
        }
        return Double.parseDouble(value);
    }

    private static double positive(Map<String, String> fields, String name) {
        double value = number(fields, name);
        if (value == 0) throw new IllegalArgumentException(name + "= must be above zero");
        return value;
    }

    private static void requireNoMore(Map<String, String> fields) {
        if (!fields.isEmpty()) throw new IllegalArgumentException("unknown: " + String.join(", ", fields.keySet()));
    }

    private static IllegalArgumentException twice(String what) {
        return new IllegalArgumentException(what + " is given twice");
    }

    private static IllegalArgumentException foreign() {
        return new IllegalArgumentException("not a tuning file, which starts with '" + MAGIC + " " + VERSION + "'");
    }

    private static void format(StringBuilder text, String kind, @Nullable Link link) {
        if (link == null) return;
        text.append("link %s latency-us=%s overhead-us=%s gb/s=%s\n"
                .formatted(kind, micros(link.latencyNs()), micros(link.overheadNs()), figure(link.bytesPerNs())));
    }

    private static String size(long bytes) {
        int steps = bytes == 0 ? 0 : Math.min(3, Long.numberOfTrailingZeros(bytes) / 10);
        return (bytes >> (10 * steps)) + List.of("", "K", "M", "G").get(steps);
    }

    private static String micros(double nanos) {
        return figure(nanos / NS_PER_US);
    }

    private static String figure(double value) {
        return new BigDecimal(value, new MathContext(4)).stripTrailingZeros().toPlainString();
    }
}
