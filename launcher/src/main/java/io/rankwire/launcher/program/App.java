package io.rankwire.launcher.program;

import io.rankwire.internal.control.Rendezvous;
import io.rankwire.internal.topology.TextFile;
import io.rankwire.launcher.LaunchException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/**
 * One program of a job, as on a line of an {@code --app} file.
 *
 * @param exports its own {@code -x} options
 * @param hosts its own {@code -H} list, or an empty string
 */
public record App(JavaCommand command, int ranks, List<String> exports, String hosts) {
    private static final int MAX_PROGRAMS = 1024;
    private static final Set<String> OPTIONS = Set.of("-n", "-np", "--np", "-x", "-H", "-host", "--host");

    public static App of(JavaCommand command, int ranks) {
        return new App(command, ranks, List.of(), "");
    }

    /** From the words of one line. */
    public static App of(List<String> words) {
        return parseLine(new ArrayDeque<>(words));
    }

    /** The same, with a class path if it names none. */
    public App orClassPath(String classPath) {
        if (!command.classPath().isEmpty()) return this;
        return new App(
                new JavaCommand(
                        command.options(),
                        classPath,
                        command.modulePath(),
                        command.mode(),
                        command.target(),
                        command.arguments()),
                ranks,
                exports,
                hosts);
    }

    public static List<App> read(String file) {
        try {
            return parse(file, TextFile.read(file, 1));
        } catch (IllegalArgumentException e) {
            throw LaunchException.usage("--app: " + e.getMessage());
        }
    }

    static List<App> parse(String file, String text) {
        List<App> apps = new ArrayList<>();
        List<String> lines = text.lines().toList();
        long size = 0;
        for (int number = 1; number <= lines.size(); number++) {
            try {
                List<String> words = words(lines.get(number - 1));
                if (words.isEmpty()) continue;
                apps.add(parseLine(new ArrayDeque<>(words)));
                size += apps.getLast().ranks;
                if (size > Rendezvous.MAX_RANKS || apps.size() > MAX_PROGRAMS)
                    throw LaunchException.usage(
                            "a job has at most " + MAX_PROGRAMS + " programs and " + Rendezvous.MAX_RANKS + " ranks");
            } catch (LaunchException e) {
                throw LaunchException.usage(file + ":" + number + ": " + e.getMessage());
            }
        }
        if (apps.isEmpty())
            throw LaunchException.usage(file + ": names no program; write lines such as -n 2 Worker.java");
        return apps;
    }

    private static App parseLine(Deque<String> words) {
        int ranks = 0;
        List<String> exports = new ArrayList<>();
        List<String> hosts = new ArrayList<>();
        while (!words.isEmpty() && OPTIONS.contains(words.element())) {
            String option = words.remove();
            if (words.isEmpty()) throw LaunchException.usage(option + " needs a value");
            String value = words.remove();
            switch (option) {
                case "-x" -> exports.add(value);
                case "-H", "-host", "--host" -> hosts.add(value);
                default -> {
                    if (!value.matches("[1-9]\\d{0,8}"))
                        throw LaunchException.usage(option + " " + value + ": expected a number above 0");
                    ranks = Integer.parseInt(value);
                }
            }
        }
        if (ranks == 0) throw LaunchException.usage("expected -n N, and then -x and -H if any, before the program");
        // A file that was written for mpirun has it.
        if ("java".equals(words.peek())) words.remove();
        return new App(JavaCommand.parse(List.copyOf(words)), ranks, exports, String.join(",", hosts));
    }

    /** Splits at white space outside quotes. A word that starts with # starts a comment. Nothing is expanded. */
    private static List<String> words(String line) {
        List<String> words = new ArrayList<>();
        for (int at = 0; at < line.length(); at++) {
            if (isBlank(line.charAt(at))) continue;
            if (line.charAt(at) == '#') break;
            var word = new StringBuilder();
            for (; at < line.length() && !isBlank(line.charAt(at)); at++) {
                char c = line.charAt(at);
                if (c != '"' && c != '\'') {
                    word.append(c);
                    continue;
                }
                int close = line.indexOf(c, at + 1);
                if (close < 0) throw LaunchException.usage("the quote " + c + " is not closed");
                word.append(line, at + 1, close);
                at = close;
            }
            words.add(word.toString());
        }
        return words;
    }

    private static boolean isBlank(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c);
    }
}
