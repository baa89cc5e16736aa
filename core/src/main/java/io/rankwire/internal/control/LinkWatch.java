package io.rankwire.internal.control;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Breaks a {@link Link} whose other host stops acknowledging what was sent. Keep-alives pause meanwhile, and the kernel
 * would go on trying for a quarter of an hour. One thread serves all links, and looks only after something was sent.
 */
final class LinkWatch {
    private static final long TICK_MS = 1_000;

    private static final List<LinkWatch> ALL = new ArrayList<>();
    private static boolean running;

    private final Link link;
    private final Silence silence;
    private long acknowledgedSteps;

    private LinkWatch(Link link, Duration timeout) {
        this.link = link;
        this.silence = new Silence(timeout);
    }

    /** Watches the link until it is closed. */
    static synchronized void add(Link link, Duration timeout) {
        if (!running) Daemons.start("rankwire-link-watch", LinkWatch::run);
        running = true;
        ALL.add(new LinkWatch(link, timeout));
    }

    private static void run() {
        while (true) {
            try {
                if (!Daemons.sleep(TICK_MS) || !checkAll()) return;
            } catch (OutOfMemoryError e) {
                Shortage.pause(e, 0); // The next tick sees the same state.
            }
        }
    }

    private static synchronized boolean checkAll() {
        ALL.removeIf(watch -> watch.link.isClosed());
        long[] sent = ALL.stream().mapToLong(watch -> watch.link.sendSteps()).toArray();
        SocketTable table = null;
        for (int i = 0; i < sent.length; i++) {
            if (sent[i] == ALL.get(i).acknowledgedSteps) continue;
            if (table == null) table = new SocketTable();
            ALL.get(i).check(table, sent[i]);
        }
        running = !ALL.isEmpty();
        return running;
    }

    private void check(SocketTable table, long sentBeforeTable) {
        SocketTable.Row row = link.rowIn(table);
        if (!row.sending()) acknowledgedSteps = sentBeforeTable;
        if (silence.isCutOff(row.sending() ? row.unanswered() : 0, System.nanoTime())) link.cutOff();
    }
}
