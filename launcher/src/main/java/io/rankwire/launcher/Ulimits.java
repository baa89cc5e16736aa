package io.rankwire.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** This process's soft resource limits. */
public final class Ulimits {
    /** Also for a limit that is not known, as on other systems than Linux. */
    public static final long UNLIMITED = Long.MAX_VALUE;

    private Ulimits() {}

    /** {@code name} is a row of {@code /proc/self/limits}, such as "Max processes". */
    public static long soft(String name) {
        try {
            for (String row : Files.readAllLines(Path.of("/proc/self/limits"))) {
                if (row.matches(name + " +\\d{1,18} .*"))
                    return Long.parseLong(row.substring(name.length()).strip().split(" ", 2)[0]);
            }
            return UNLIMITED;
        } catch (IOException absent) {
            return UNLIMITED;
        }
    }
}
