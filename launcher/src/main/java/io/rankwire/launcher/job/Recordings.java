package io.rankwire.launcher.job;

import io.rankwire.internal.control.Frame;
import io.rankwire.internal.observe.Totals;
import io.rankwire.internal.status.Report;
import io.rankwire.launcher.LaunchException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Formatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The trace and the totals that ranks send. Thread-safe; a slow disk slows the ranks. */
public final class Recordings {
    private static final int MAX_CULPRITS = 5;

    private final @Nullable Path traceFile;
    private final @Nullable OutputStream trace;

    /** By rank and series: one for each process that had the rank, and each time that its job changed. */
    private final Map<Integer, Map<Integer, byte[]>> totalsByRank = new TreeMap<>();

    private @Nullable IOException traceFailure;

    /** Empties {@code traceFile} now. */
    public Recordings(@Nullable Path traceFile) {
        this.traceFile = traceFile;
        try {
            trace = traceFile == null ? null : Files.newOutputStream(traceFile);
        } catch (IOException e) {
            throw LaunchException.usage("cannot write to --trace " + traceFile + ": " + e);
        }
        // Viewers also open an array whose end is missing, as after a kill.
        append("[{\"name\":\"rankwire\",\"ph\":\"M\",\"pid\":1,\"args\":{\"format\":1}}"
                .getBytes(StandardCharsets.UTF_8));
    }

    /** Returns whether the frame was for it. */
    synchronized boolean accept(Frame frame) {
        if (frame.kind() == Frame.Kind.TRACE) append(frame.body());
        else if (frame.kind() == Frame.Kind.TOTALS)
            totalsByRank.computeIfAbsent(frame.rank(), _ -> new HashMap<>()).put(frame.value(), frame.body());
        else return false;
        return true;
    }

    /** Returns false if the trace could not be written. */
    synchronized boolean finish(JobOutput output) {
        if (!totalsByRank.isEmpty()) output.say(summary());
        append("\n]\n".getBytes(StandardCharsets.UTF_8));
        try {
            if (trace != null) trace.close();
        } catch (IOException e) {
            traceFailure = e;
        }
        if (traceFailure != null) output.say("jrun: --trace " + traceFile + " is incomplete: " + traceFailure);
        return traceFailure == null;
    }

    private void append(byte[] bytes) {
        try {
            if (trace != null && traceFailure == null) trace.write(bytes);
        } catch (IOException e) {
            traceFailure = e;
        }
    }

    private String summary() {
        var all = new Totals();
        totalsByRank.values().forEach(series -> series.values().forEach(all::merge));
        var text = new Formatter(Locale.ROOT);
        text.format("jrun: totals of %d ranks%n", totalsByRank.size());
        listTimes("call", all.calls(), true, text);
        if (!all.regions().isEmpty()) listTimes("region", all.regions(), false, text);
        if (!all.bytesByLane().isEmpty()) text.format("  %-20s %12s%n", "lane", "bytes sent");
        all.bytesByLane().forEach((lane, bytes) -> text.format("  %-20s %12d%n", Report.printable(lane), bytes));
        listCulprits(all, text);
        return text.toString();
    }

    private static void listTimes(String kind, Map<String, Totals.Calls> table, boolean withBytes, Formatter text) {
        text.format("  %-20s %12s %12s %12s %12s", kind, "count", "total s", "mean us", "longest us");
        if (withBytes) text.format(" %16s", "bytes");
        text.format("%n");
        table.entrySet().stream()
                .sorted(Comparator.comparingLong(entry -> -entry.getValue().totalNs()))
                .forEach(entry -> {
                    Totals.Calls calls = entry.getValue();
                    text.format(
                            "  %-20s %12d %12.3f %12.1f %12.1f",
                            Report.printable(entry.getKey()),
                            calls.count(),
                            calls.totalNs() / 1e9,
                            calls.totalNs() / 1e3 / calls.count(),
                            calls.longestNs() / 1e3);
                    if (withBytes) text.format(" %16d", calls.bytes());
                    text.format("%n");
                });
    }

    /** A rank that only passes a delay on waits as long as it is waited for, so the difference finds the source. */
    private void listCulprits(Totals all, Formatter text) {
        Map<Integer, Long> ownNs = new HashMap<>();
        totalsByRank.forEach((rank, series) -> {
            var own = new Totals();
            series.values().forEach(own::merge);
            ownNs.put(rank, own.waitedNsByRank().values().stream().reduce(0L, Long::sum));
        });
        List<Map.Entry<Integer, Long>> culprits = all.waitedNsByRank().entrySet().stream()
                .sorted(Comparator.comparingLong(entry -> ownNs.getOrDefault(entry.getKey(), 0L) - entry.getValue()))
                .limit(MAX_CULPRITS)
                .toList();
        if (!culprits.isEmpty()) text.format("  %-20s %12s %12s%n", "waited for", "by others s", "waited s");
        for (Map.Entry<Integer, Long> culprit : culprits) {
            long waitedNs = ownNs.getOrDefault(culprit.getKey(), 0L);
            text.format(
                    "  %-20s %12.3f %12.3f%n", "rank " + culprit.getKey(), culprit.getValue() / 1e9, waitedNs / 1e9);
        }
    }
}
