package io.rankwire.internal.messaging;

import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Says what a rank's threads wait for, and which messages nobody has asked for. */
final class StatusReport {
    private static final int MAX_LINES = 8;

    private StatusReport() {}

    static String of(List<Waiter> waiters, List<Arrival> arrivals, Contexts contexts, long nowNs) {
        var report = new StringJoiner("\n");
        for (Waiter waiter : waiters.subList(0, Math.min(MAX_LINES, waiters.size()))) {
            String seconds = String.format(Locale.ROOT, "%.1f", (nowNs - waiter.sinceNs) / 1e9);
            report.add(waiter.operation.describe() + ", for " + seconds + " s" + callerOf(waiter.thread));
        }
        if (waiters.size() > MAX_LINES) report.add("and " + (waiters.size() - MAX_LINES) + " more waiting threads");
        if (waiters.isEmpty()) return "not waiting in Rankwire";
        List<Context> open = contexts.all();
        arrivals.stream()
                .flatMap(arrival -> open.stream()
                        .filter(context -> context.channel() == Wire.channel(arrival.key))
                        .map(context -> "unreceived: " + arrival.size + " bytes on " + context.name() + " from rank "
                                + context.memberOf(arrival.source) + ", tag " + Wire.tag(arrival.key)))
                .limit(MAX_LINES)
                .forEach(report::add);
        return report.toString();
    }

    /** The frame below the library's outermost. */
    private static String callerOf(Thread thread) {
        boolean inLibrary = false;
        for (StackTraceElement frame : thread.getStackTrace()) {
            String name = frame.getClassName();
            boolean ours = name.startsWith("io.rankwire.internal.") || name.matches("io\\.rankwire\\.(Request|Job)");
            if (inLibrary && !ours) return ", at " + frame;
            inLibrary |= ours;
        }
        return "";
    }
}
