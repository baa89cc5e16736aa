package io.rankwire.launcher.agent;

import io.rankwire.internal.control.Daemons;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/**
 * Notices when a rank 0 on another host than {@code jrun}'s first wants input. Until then {@code jrun} reads none, so
 * what a program never reads is left for the next command, as on one host.
 *
 * <p>A rank makes a file when it touches {@code System.in}. Native code and child processes go round that, and are seen
 * when Linux shows them blocked in a read of the pipe. Where Linux does not show that, input is sent at once.
 */
final class InputWatch {
    private static final long FILE_POLL_MS = 25;
    private static final int POLLS_PER_SCAN = 40;

    /** The number of the system call {@code read}, where it is known. */
    private static final String READ = switch (System.getProperty("os.arch")) {
        case "amd64" -> "0";
        case "aarch64", "riscv64" -> "63";
        default -> "";
    };

    private InputWatch() {}

    static void start(Process rank, Path wish, Runnable wanted) {
        Daemons.start("jrun-input-watch", () -> {
            if (awaitWish(rank, wish)) wanted.run();
        });
    }

    private static boolean awaitWish(Process rank, Path wish) {
        Path process = Path.of("/proc", Long.toString(rank.pid()));
        Path pipe;
        try {
            pipe = Files.readSymbolicLink(process.resolve("fd/0"));
            if (READ.isEmpty() || Files.readString(process.resolve("syscall")).isEmpty()) return true;
        } catch (IOException hidden) {
            return rank.isAlive();
        }
        for (long poll = 1; rank.isAlive() && Daemons.sleep(FILE_POLL_MS); poll++) {
            if (Files.exists(wish) || (poll % POLLS_PER_SCAN == 0 && isReading(process, pipe))) return true;
        }
        return false;
    }

    /** Whether a thread of the process, or of a descendant, is. */
    private static boolean isReading(Path process, Path pipe) {
        for (File task :
                Objects.requireNonNullElse(process.resolve("task").toFile().listFiles(), new File[0])) {
            try {
                // The call's number, and then its arguments in hex.
                String[] call =
                        Files.readString(task.toPath().resolve("syscall")).split(" ", 3);
                if (call[0].equals(READ)
                        && Files.readSymbolicLink(process.resolve("fd/" + Long.decode(call[1])))
                                .equals(pipe)) return true;
                for (String child :
                        Files.readString(task.toPath().resolve("children")).split(" ", -1)) {
                    if (!child.isBlank() && isReading(process.resolveSibling(child), pipe)) return true;
                }
            } catch (IOException | NumberFormatException ended) {
                // The next scan sees whatever has taken its place.
            }
        }
        return false;
    }
}
