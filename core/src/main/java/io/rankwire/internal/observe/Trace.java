package io.rankwire.internal.observe;

import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.progress.Observer;
import io.rankwire.internal.protocol.match.Receive;
import io.rankwire.internal.protocol.match.Send;
import io.rankwire.internal.protocol.match.Transfer;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part of the timeline, as elements of a Trace Event JSON array, each after a comma. A rank is a process.
 * A blocking call or a region is a slice of its thread. Those must nest, so an asynchronous call has a track of its own,
 * and so has a region that ends on another thread or before one that began inside it.
 *
 * <p>A message is an arrow between two marks, which are slices of no length. Those fit anywhere on a thread's track,
 * while an asynchronous call has no slice there for an arrow to hold on to.
 */
final class Trace {
    private static final int FLUSH_CHARS = 32 << 10;
    private static final int MAX_NAMED_THREADS = 4096;
    private static final int MAX_OPEN_REGIONS = 4096;

    private final Bootstrap bootstrap;
    private final long originNs;
    private final long cohortBits;
    private final int self;
    private final StringBuilder json = new StringBuilder();

    private final LongHashSet namedThreads = new LongHashSet();

    /** By thread: its regions that have not ended, the innermost last. */
    private final Map<Thread, Deque<Region>> openRegions = new WeakHashMap<>();

    /** Ids hold for the whole trace, since older Perfetto drops events with an id of one process, {@code id2}. */
    private long asyncIds = ThreadLocalRandom.current().nextLong();

    Trace(Bootstrap bootstrap, long originNs, String cohort, int self) {
        this.bootstrap = bootstrap;
        this.originNs = originNs;
        this.cohortBits = cohort.hashCode() * 0x9E3779B97F4A7C15L;
        this.self = self;
        name("process_name", 0, "rank " + bootstrap.rank() + " on " + bootstrap.hostName());
        open("process_sort_index", 'M', 0).append(",\"args\":{\"sort_index\":" + bootstrap.rank() + "}}");
    }

    /** A region that has begun. */
    final class Region {
        private final String name;
        private final long threadId;
        private final long startNs;
        private final Deque<Region> siblings;

        private Region(String name, long threadId, long startNs, Deque<Region> siblings) {
            this.name = name;
            this.threadId = threadId;
            this.startNs = startNs;
            this.siblings = siblings;
        }

        void end(long endNs) {
            boolean nests =
                    equals(siblings.peekLast()) && Thread.currentThread().threadId() == threadId;
            siblings.removeLastOccurrence(this);
            event(name, "region", threadId, nests, startNs, endNs, () -> {});
        }
    }

    Region beginRegion(String name, long startNs) {
        Thread thread = Thread.currentThread();
        Deque<Region> open = openRegions.computeIfAbsent(thread, _ -> new ArrayDeque<>());
        if (open.size() == MAX_OPEN_REGIONS) open.removeFirst(); // The program forgets to close them.
        open.addLast(new Region(name, idOf(thread), startNs, open));
        return open.getLast();
    }

    void add(
            String call,
            Observer.Facts facts,
            @Nullable String failure,
            Thread thread,
            boolean blocking,
            long startNs,
            long endNs) {
        event(call, "call", idOf(thread), blocking, startNs, endNs, () -> arguments(facts, failure));
    }

    /** Has the arrow of a send that starts now begin here, if it leaves. */
    void follow(Send send) {
        Thread thread = Thread.currentThread();
        long startNs = System.nanoTime();
        send.addListener(_ -> mark(send, true, thread, startNs));
    }

    /** Has the arrow of a receive that starts now end where it is done. */
    void follow(Receive receive) {
        Thread thread = Thread.currentThread();
        receive.addListener(_ -> mark(receive, false, thread, System.nanoTime()));
    }

    private void mark(Transfer transfer, boolean sends, Thread thread, long atNs) {
        if (transfer.envelope == 0 || transfer.failure() != null) return;
        long source = sends ? self : transfer.peer;
        long destination = sends ? transfer.peer : self;
        open(sends ? "sent" : "received", 'X', idOf(thread));
        text("cat", "message");
        time("ts", atNs - originNs);
        id("bind_id", cohortBits ^ (source << 48) ^ (destination << 32) ^ transfer.envelope);
        json.append(sends ? ",\"dur\":0,\"flow_out\":true}" : ",\"dur\":0,\"flow_in\":true}");
        if (json.length() > FLUSH_CHARS) flush();
    }

    private void event(
            String name, String category, long thread, boolean slice, long startNs, long endNs, Runnable arguments) {
        open(name, slice ? 'X' : 'b', thread);
        text("cat", category);
        time("ts", startNs - originNs);
        if (slice) time("dur", endNs - startNs);
        else id("id", ++asyncIds);
        arguments.run();
        json.append('}');
        if (!slice) {
            open(name, 'e', thread);
            text("cat", category);
            time("ts", endNs - originNs);
            id("id", asyncIds);
            json.append('}');
        }
        if (json.length() > FLUSH_CHARS) flush();
    }

    /** Names a thread when it is first seen. */
    private long idOf(Thread thread) {
        if (namedThreads.size() == MAX_NAMED_THREADS) namedThreads.clear();
        if (namedThreads.add(thread.threadId())) name("thread_name", thread.threadId(), thread.getName());
        return thread.threadId();
    }

    void flush() {
        if (!json.isEmpty()) bootstrap.tell(Frame.Kind.TRACE, json.toString().getBytes(StandardCharsets.UTF_8));
        json.setLength(0);
    }

    private void arguments(Observer.Facts facts, @Nullable String failure) {
        json.append(",\"args\":{\"bytes\":").append(facts.bytes());
        text("communicator", facts.communicator());
        if (facts.algorithm().isEmpty()) {
            json.append(",\"peer\":").append(facts.peer()).append(",\"tag\":").append(facts.tag());
        } else {
            json.append(",\"number\":").append(facts.tag());
            text("algorithm", facts.algorithm());
        }
        if (failure != null) text("failure", failure);
        json.append('}');
    }

    private void name(String what, long thread, String name) {
        open(what, 'M', thread).append(",\"args\":{\"rank\":").append(bootstrap.rank());
        text("name", name);
        json.append("}}");
    }

    /** Viewers keep process 0 for the kernel. */
    private StringBuilder open(String name, char phase, long thread) {
        json.append(",\n{\"name\":");
        quote(name);
        return json.append(",\"ph\":\"")
                .append(phase)
                .append("\",\"pid\":")
                .append(bootstrap.rank() + 1)
                .append(",\"tid\":")
                .append(thread);
    }

    /** Perfetto takes an arrow's id only as a hexadecimal number. */
    private void id(String key, long id) {
        text(key, "0x" + Long.toHexString(id));
    }

    private void time(String key, long ns) {
        json.append(",\"").append(key).append("\":").append(BigDecimal.valueOf(ns, 3));
    }

    private void text(String key, String value) {
        json.append(",\"").append(key).append("\":");
        quote(value);
    }

    private void quote(String value) {
        json.append('"');
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (c < ' ' || c == '"' || c == '\\')
                json.append("\\u").append(HexFormat.of().toHexDigits(c));
            else json.append(c);
        }
        json.append('"');
    }
}
