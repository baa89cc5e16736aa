package io.rankwire.launcher;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Programs of the host that {@code jrun} uses. */
public final class Tools {
    private static final boolean HAS_SETSID = exists("setsid");

    private Tools() {}

    public static boolean exists(String program) {
        for (String folder : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
            if (Files.isExecutable(Path.of(folder, program))) return true;
        }
        return false;
    }

    /**
     * The command, run as the leader of a new session where the host can do that. It keeps its process id. The
     * terminal's signals then reach only {@code jrun}, and one signal reaches the command and all its children.
     */
    public static List<String> inOwnSession(List<String> command) {
        List<String> words = new ArrayList<>(command);
        if (HAS_SETSID) words.addFirst("setsid");
        return words;
    }
}
