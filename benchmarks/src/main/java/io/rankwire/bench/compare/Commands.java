package io.rankwire.bench.compare;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs the two sides' commands. */
final class Commands {
    private static final long LIMIT_MINUTES = 30;

    private Commands() {}

    /** The lines of standard output. Throws unless the command succeeds in time. */
    static List<String> run(List<String> command) throws IOException, InterruptedException {
        Path output = Files.createTempFile("rankwire-compare", ".txt");
        var builder = new ProcessBuilder(command)
                .redirectOutput(output.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        // This program was itself started by jrun, which must not pass for the launcher of the jobs that it starts.
        builder.environment()
                .keySet()
                .removeAll(List.of(
                        "RANKWIRE_AGENT", "RANKWIRE_HOST_CORES", "RANKWIRE_RANK", "RANKWIRE_SIZE", "RANKWIRE_SECRET"));
        Process process = builder.start();
        try {
            process.getOutputStream().close();
            if (!process.waitFor(LIMIT_MINUTES, TimeUnit.MINUTES) || process.exitValue() != 0) {
                throw new IOException("failed: " + String.join(" ", command));
            }
            return Files.readAllLines(output);
        } finally {
            process.destroy();
            Files.delete(output);
        }
    }
}
