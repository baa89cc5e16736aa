package io.rankwire.launcher.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the commonest command lines without picocli. Its class files are too old for the start-up cache, so loading them
 * and reading the annotations takes a third of a small job's time. Any other line, and so every mistake, is left to it.
 */
final class PlainRun {
    private static final Set<String> JAVAS = Set.of("-cp", "-classpath", "--class-path", "-jar", "-ea");

    private PlainRun() {}

    /** Null if picocli has to read it. */
    static @Nullable RunCommand parse(List<String> words) {
        var command = new RunCommand();
        for (int next = 0; next < words.size(); ) {
            String word = words.get(next);
            if (!word.startsWith("-") || JAVAS.contains(word) || word.startsWith("-X") || word.startsWith("-D")) {
                command.java = new ArrayList<>(words.subList(next, words.size()));
                return command;
            }
            if (setFlag(command.launch, word)) next++;
            else if (next + 1 < words.size() && setValue(command.launch, word, words.get(next + 1))) next += 2;
            else break;
        }
        return null;
    }

    private static boolean setFlag(Launch launch, String option) {
        switch (option) {
            case "--tag-output" -> launch.tagOutput = true;
            case "--oversubscribe" -> launch.placement.oversubscribe = true;
            default -> {
                return false;
            }
        }
        return true;
    }

    private static boolean setValue(Launch launch, String option, String value) {
        if (value.startsWith("-")) return false;
        switch (option) {
            case "-n", "-np" -> {
                try {
                    launch.placement.ranks = Integer.valueOf(value);
                } catch (NumberFormatException e) {
                    return false;
                }
            }
            case "--ranks-per-jvm" -> launch.sharing.given = value;
            case "-H" -> launch.placement.hostLists.add(value);
            case "--hostfile" -> launch.placement.hostfile = Path.of(value);
            case "-x" -> launch.rankOptions.exports.add(value);
            case "--transports" -> launch.rankOptions.transports = value;
            default -> {
                return false;
            }
        }
        return true;
    }
}
