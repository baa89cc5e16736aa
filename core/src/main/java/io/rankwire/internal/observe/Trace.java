package io.rankwire.internal.observe;

import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Observer;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part of the timeline, as elements of a Trace Event JSON array, each after a comma. A rank is a process.
 * A blocking call is a slice of its thread, and an asynchronous one has a track of its own, since they overlap.
 */
final class Trace {
    private static final int FLUSH_CHARS = 32 << 10;
    private static final int MAX_NAMED_THREADS = 4096;

    private final Bootstrap bootstrap;
    private final long originNs;
    private final StringBuilder json = new StringBuilder();

    /** By thread: when its last slice ended. */
    private final Long2ObjectHashMap<long[]> sliceEnds = new Long2ObjectHashMap<>();

    private long asyncIds;

    Trace(Bootstrap bootstrap, long originNs) {
        this.bootstrap = bootstrap;
        this.originNs = originNs;
        name("process_name", 0, "rank " + bootstrap.rank() + " on " + bootstrap.hostName());
        open("process_sort_index", 'M', 0).append(",\"args\":{\"sort_index\":" + bootstrap.rank() + "}}");
    }

    void add(
            Observer.Facts facts,
            @Nullable Failure failure,
            Thread thread,
            boolean blocking,
            long startNs,
            long endNs) {
        long[] sliceEnd = sliceEnds.get(thread.threadId());
        if (sliceEnd == null) {
            if (sliceEnds.size() == MAX_NAMED_THREADS) sliceEnds.clear();
            sliceEnd = new long[] {originNs};
            sliceEnds.put(thread.threadId(), sliceEnd);
            name("thread_name", thread.threadId(), thread.getName());
        }
        // The halves of a sendRecv overlap, which slices of one thread must not.
        boolean slice = blocking && startNs - sliceEnd[0] >= 0;
        open(facts.call(), slice ? 'X' : 'b', thread.threadId());
        time("ts", startNs - originNs);
        if (slice) time("dur", endNs - startNs);
        else asyncId(++asyncIds);
        arguments(facts, failure);
        if (slice) {
            sliceEnd[0] = endNs;
        } else {
            open(facts.call(), 'e', thread.threadId());
            time("ts", endNs - originNs);
            asyncId(asyncIds);
            json.append('}');
        }
        if (json.length() > FLUSH_CHARS) flush();
    }

    void flush() {
        if (!json.isEmpty()) bootstrap.tell(Frame.Kind.TRACE, json.toString().getBytes(StandardCharsets.UTF_8));
        json.setLength(0);
    }

    private void arguments(Observer.Facts facts, @Nullable Failure failure) {
        json.append(",\"args\":{\"bytes\":").append(facts.bytes());
        text("communicator", facts.communicator());
        if (facts.algorithm().isEmpty()) {
            json.append(",\"peer\":").append(facts.peer()).append(",\"tag\":").append(facts.tag());
        } else {
            json.append(",\"number\":").append(facts.tag());
            text("algorithm", facts.algorithm());
        }
        if (failure != null) text("failure", failure.detail());
        json.append("}}");
    }

    private void name(String what, long thread, String name) {
        open(what, 'M', thread).append(",\"args\":{\"rank\":").append(bootstrap.rank());
        text("name", name);
        json.append("}}");
    }

    /** Viewers keep process 0 for the kernel. */
    private StringBuilder open(String name, char phase, long thread) {
        json.append(",\n{\"name\":\"").append(name).append("\",\"ph\":\"").append(phase);
        return json.append("\",\"pid\":")
                .append(bootstrap.rank() + 1)
                .append(",\"tid\":")
                .append(thread);
    }

    private void asyncId(long id) {
        json.append(",\"cat\":\"async\",\"id2\":{\"local\":\"").append(id).append("\"}");
    }

    private void time(String key, long ns) {
        json.append(",\"").append(key).append("\":").append(BigDecimal.valueOf(ns, 3));
    }

    private void text(String key, String value) {
        json.append(",\"").append(key).append("\":\"");
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (c < ' ' || c == '"' || c == '\\')
                json.append("\\u").append(HexFormat.of().toHexDigits(c));
            else json.append(c);
        }
        json.append('"');
    }
}
