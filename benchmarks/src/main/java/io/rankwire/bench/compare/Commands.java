package io.rankwire.bench.compare;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Runs the two sides' commands. */
final class Commands {
    private static final long LIMIT_MINUTES = 5;

    private Commands() {}

    static Process start(List<String> command) throws IOException {
        var builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        // This program was itself started by jrun, which must not pass for the launcher of the jobs that it starts.
        builder.environment()
                .keySet()
                .removeAll(List.of(
                        "RANKWIRE_AGENT", "RANKWIRE_HOST_CORES", "RANKWIRE_RANK", "RANKWIRE_SIZE", "RANKWIRE_SECRET"));
        Process process = builder.start();
        process.getOutputStream().close();
        return process;
    }

    /** Its standard output. Throws unless the command succeeds in time. */
    static String run(List<String> command) throws IOException, InterruptedException {
        Process process = start(command);
        try {
            String output = inTime(process.inputReader()::readAllAsString);
            awaitSuccess(process, String.join(" ", command));
            return String.valueOf(output);
        } finally {
            process.destroy();
        }
    }

    static void awaitSuccess(Process process, String name) throws IOException, InterruptedException {
        if (!process.waitFor(LIMIT_MINUTES, TimeUnit.MINUTES) || process.exitValue() != 0)
            throw new IOException("failed: " + name);
    }

    static @Nullable String inTime(Callable<String> read) throws IOException, InterruptedException {
        var task = new FutureTask<>(read);
        Thread.ofPlatform().daemon().start(task);
        try {
            return task.get(LIMIT_MINUTES, TimeUnit.MINUTES);
        } catch (ExecutionException | TimeoutException e) {
            throw new IOException("no output from a contender", e);
        }
    }
}
