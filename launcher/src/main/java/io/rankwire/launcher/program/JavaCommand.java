package io.rankwire.launcher.program;

import io.rankwire.launcher.LaunchException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/**
 * A {@code java} command line, taken apart as {@code java} does it.
 *
 * @param options for the JVM, each one word, without the two paths
 * @param classPath empty when none is given; {@code modulePath} likewise
 * @param target the class, source file, jar or module
 */
public record JavaCommand(
        List<String> options, String classPath, String modulePath, Mode mode, String target, List<String> arguments) {
    /** How the program is named. */
    public enum Mode {
        CLASS,
        SOURCE,
        JAR,
        MODULE
    }

    private static final Set<String> WITH_VALUE = Set.of(
            "--add-modules",
            "--add-opens",
            "--add-exports",
            "--add-reads",
            "--patch-module",
            "--limit-modules",
            "--upgrade-module-path",
            "--enable-native-access");

    /** How java's other options begin. */
    private static final List<String> KNOWN = List.of(
            "-X",
            "-D",
            "-agent",
            "-javaagent:",
            "-verbose",
            "-ea",
            "-da",
            "-esa",
            "-dsa",
            "-enable",
            "-disable",
            "-server",
            "-showversion",
            "-splash:",
            "--show-",
            "--enable-",
            "--illegal-",
            "--sun-misc-",
            "--finalization=",
            "--disable-@files");

    public static JavaCommand parse(List<String> commandLine) {
        Deque<String> words = new ArrayDeque<>(commandLine);
        List<String> options = new ArrayList<>();
        String classPath = "";
        String modulePath = "";
        Mode mode = Mode.CLASS;
        int fromFile = 0;
        while (!words.isEmpty()) {
            String word = words.remove();
            boolean mayExpand = fromFile-- <= 0 && !options.contains("--disable-@files");
            if (mayExpand && word.startsWith("@")) {
                List<String> expanded = argumentFile(word.substring(1));
                expanded.reversed().forEach(words::addFirst);
                fromFile = expanded.size();
                continue;
            }
            if (!word.startsWith("-")) {
                if (mode == Mode.CLASS && word.endsWith(".java")) mode = Mode.SOURCE;
                return new JavaCommand(options, classPath, modulePath, mode, word, List.copyOf(words));
            }
            String name = word.startsWith("--") && word.contains("=") ? word.substring(0, word.indexOf('=')) : word;
            int before = words.size();
            switch (name) {
                case "-cp", "-classpath", "--class-path" -> classPath = value(word, name, words);
                case "-p", "--module-path" -> modulePath = value(word, name, words);
                case "-jar" -> mode = Mode.JAR;
                case "--source" -> {
                    mode = Mode.SOURCE;
                    options.add("--source=" + value(word, name, words));
                }
                case "-m", "--module" -> {
                    String module = value(word, name, words);
                    return new JavaCommand(options, classPath, modulePath, Mode.MODULE, module, List.copyOf(words));
                }
                default -> options.add(WITH_VALUE.contains(name) ? name + "=" + value(word, name, words) : known(word));
            }
            fromFile -= before - words.size();
        }
        throw LaunchException.usage("no program to run: give a class, a .java file or -jar FILE; see jrun --help");
    }

    private static String value(String word, String name, Deque<String> words) {
        if (!word.equals(name)) return word.substring(name.length() + 1);
        if (words.isEmpty()) throw LaunchException.usage(name + " needs a value");
        return words.remove();
    }

    private static String known(String option) {
        if (KNOWN.stream().anyMatch(option::startsWith)) return option;
        throw LaunchException.usage(
                "unknown option " + option + "; jrun's own options come before java's, and jrun --help lists them");
    }

    /** The words of an {@code @file}: split at white space, with quotes, escapes inside them, and # comments. */
    private static List<String> argumentFile(String name) {
        String text;
        try {
            text = Files.readString(Path.of(name)).replace("\uFEFF", "") + "\n";
        } catch (IOException e) {
            throw LaunchException.usage("cannot read the argument file " + name + ": " + e);
        }
        List<String> words = new ArrayList<>();
        var word = new StringBuilder();
        boolean inWord = false;
        char quote = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\n' || c == '\r' || (quote == 0 && Character.isWhitespace(c))) {
                if (inWord) words.add(word.toString());
                word.setLength(0);
                inWord = false;
                quote = 0;
            } else if (quote == 0 && c == '#') {
                i = text.indexOf('\n', i) - 1;
            } else if (quote != 0 && c == '\\') {
                char escaped = text.charAt(++i);
                int control = "nrtf".indexOf(escaped);
                if (escaped != '\n' && escaped != '\r') word.append(control < 0 ? escaped : "\n\r\t\f".charAt(control));
                else while (i + 2 < text.length() && Character.isWhitespace(text.charAt(i + 1))) i++;
            } else {
                inWord = true;
                if (c == quote) quote = 0;
                else if (quote == 0 && (c == '"' || c == '\'')) quote = c;
                else word.append(c);
            }
        }
        return words;
    }
}
