package io.rankwire.launcher.job;

import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.Fields;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.launcher.LaunchException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The jobs that a job's ranks have spawned. Each runs on a thread of its own. Thread-safe. */
final class Children {
    private record Request(AgentHandle agent, int rank, int number) {}

    private static final class Child {
        @Nullable
        Supervisor supervisor;

        boolean cancelled;
        volatile boolean worthRepeating;
        final CompletableFuture<Integer> status = new CompletableFuture<>();
    }

    private final Expansion expansion;
    private final Map<Request, Child> children = new LinkedHashMap<>();
    private boolean stopped;

    Children(Expansion expansion) {
        this.expansion = expansion;
    }

    /** Takes a {@code SPAWN} frame. */
    synchronized void accept(Frame frame, AgentHandle agent) {
        var request = new Request(agent, frame.rank(), frame.value());
        Child child = children.computeIfAbsent(request, _ -> new Child());
        if (frame.body().length == 0) cancel(child);
        else
            Daemons.start(
                    "jrun-spawn",
                    () -> agent.send(Frame.of(Kind.SPAWN, frame.rank(), frame.value(), run(child, frame))));
    }

    /** Returns why it has ended, which matters to a rank that still waits for it. */
    private String run(Child child, Frame order) {
        int status = 0;
        try {
            List<byte[]> fields = Fields.split(order.body());
            List<List<String>> programs = new ArrayList<>();
            for (byte[] words : fields.subList(1, fields.size())) programs.add(Fields.splitText(words));
            Supervisor supervisor = expansion.spawn(new String(fields.getFirst(), StandardCharsets.UTF_8), programs);
            synchronized (this) {
                if (stopped || child.cancelled) return "the job is ending";
                child.supervisor = supervisor;
                supervisor.start();
            }
            status = LaunchException.FAILURE; // Should the wait itself fail.
            status = supervisor.await(null);
            child.worthRepeating = status != 0 && supervisor.isWorthRepeating();
            return "the programs ended with status " + status + " before they had joined; jrun has printed why";
        } catch (LaunchException e) {
            return String.valueOf(e.getMessage());
        } catch (IOException | InterruptedException | RuntimeException e) {
            return e.toString();
        } finally {
            synchronized (this) {
                child.supervisor = null;
            }
            child.status.complete(status);
        }
    }

    /** The rank that asked for it has an exception instead, so its status does not count. */
    private static void cancel(Child child) {
        child.cancelled = true;
        if (child.supervisor != null) child.supervisor.cancel();
    }

    synchronized void stop() {
        stopped = true;
        children.values().forEach(Children::cancel);
    }

    synchronized void kill() {
        for (Child child : children.values()) {
            if (child.supervisor != null) child.supervisor.cancelNow();
        }
    }

    synchronized boolean anyIsWorthRepeating() {
        return children.values().stream().anyMatch(child -> !child.cancelled && child.worthRepeating);
    }

    synchronized void passOn(String signal) {
        for (Child child : children.values()) {
            if (child.supervisor != null) child.supervisor.passOn(signal);
        }
    }

    synchronized boolean anyRuns() {
        return children.values().stream().anyMatch(child -> !child.status.isDone());
    }

    /** Once none runs: the first that is not 0. */
    synchronized int status() {
        return children.values().stream()
                .filter(child -> !child.cancelled)
                .mapToInt(child -> child.status.resultNow())
                .filter(status -> status != 0)
                .findFirst()
                .orElse(0);
    }
}
