package io.rankwire.launcher;

import io.rankwire.internal.control.Daemons;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What is said and done when a host allows no more threads or processes. */
public final class TaskLimit {
    /** How the JVM and the C library put it. */
    private static final List<String> SYMPTOMS = List.of(
            "unable to create native thread",
            "(EAGAIN)",
            "error=11,",
            "Resource temporarily unavailable",
            "Cannot create worker GC thread");

    private TaskLimit() {}

    /** Ends this process when it cannot start a thread, since it could no longer do its work. Its reaper cleans up. */
    public static void haltWhenReached() {
        Daemons.whenOutOfThreads(new Halt());
    }

    /** The text, and the limits if it looks as if one of them was reached. */
    public static String explain(String text) {
        for (String symptom : SYMPTOMS) {
            if (text.contains(symptom)) return text.stripTrailing() + "\n" + describe() + "\n";
        }
        return text;
    }

    private static final class Halt implements Runnable {
        @Override
        public synchronized void run() {
            System.err.println("jrun: " + describe());
            Runtime.getRuntime().halt(LaunchException.FAILURE);
        }
    }

    private static String describe() {
        List<String> limits = new ArrayList<>();
        long processes = Ulimits.soft("Max processes");
        long addressBytes = Ulimits.soft("Max address space");
        if (processes != Ulimits.UNLIMITED) limits.add("ulimit -u is " + processes);
        if (addressBytes != Ulimits.UNLIMITED) limits.add("ulimit -v is " + (addressBytes >> 10));
        for (String line : lines(Path.of("/proc/self/cgroup"))) {
            String[] fields = line.split(":", 3);
            if (fields.length < 3 || !fields[1].matches("|pids")) continue;
            for (Path group = Path.of("/sys/fs/cgroup", fields[1], fields[2]);
                    group != null;
                    group = group.getParent()) {
                for (String most : lines(group.resolve("pids.max"))) {
                    if (!most.equals("max")) limits.add("the cgroup's pids.max is " + most);
                }
            }
        }
        return "the host allows no more threads or processes"
                + (limits.isEmpty() ? "" : ": " + String.join(", ", limits))
                + "; raise the limit, or start fewer JVMs with a lower -n or with --ranks-per-jvm";
    }

    private static List<String> lines(Path file) {
        try {
            return Files.readAllLines(file);
        } catch (IOException absent) {
            return List.of();
        }
    }
}
