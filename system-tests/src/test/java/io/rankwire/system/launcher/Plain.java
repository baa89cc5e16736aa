package io.rankwire.system.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** A rank that never joins. */
public final class Plain {
    /** Arguments that shells, ssh, java and option parsers like to change. */
    static final String[] AWKWARD = {
        "a  b", "", ":", "-n", "$X", "@file", "'", "\"q\"", "*", "--", "--help", "{rank}", "a\nb", "\\"
    };

    private static final String RANK = System.getenv("RANKWIRE_RANK");

    private Plain() {}

    static String show(String... arguments) {
        return Arrays.stream(arguments)
                .map(word -> "<" + word.replace("\n", "\\n") + ">")
                .toList()
                .toString();
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        switch (args[0]) {
            case "echo" -> System.out.println(show(Arrays.copyOfRange(args, 1, args.length)));
            case "variables" -> {
                var line = new StringBuilder(RANK);
                for (int i = 1; i < args.length; i++) line.append(' ').append(System.getenv(args[i]));
                System.out.println(line);
            }
            case "count-input" -> System.out.println(RANK + " read " + System.in.readAllBytes().length);
            case "prompt" -> {
                System.out.print("name? ");
                System.out.flush();
                System.out.println("hello " + IO.readln());
            }
            case "pieces" -> {
                for (int piece = 0; piece < 1000; piece++) {
                    System.out.print(RANK + (piece % 10 == 9 ? "\n" : " "));
                    System.out.flush();
                    if (piece % 25 == 0) Thread.sleep(1);
                }
            }
            case "context" -> {
                System.out.println(RANK + " " + System.getenv("COLOUR") + " " + System.getProperty("who") + " "
                        + Path.of("").toAbsolutePath());
                System.err.println("note from " + RANK);
            }
            case "cpus" -> {
                List<String> status = Files.readAllLines(Path.of("/proc/self/status"));
                status.stream()
                        .filter(line -> line.startsWith("Cpus_allowed_list"))
                        .forEach(System.out::println);
            }
            case "share" ->
                System.out.println(
                        Runtime.getRuntime().availableProcessors() + " of " + System.getenv("RANKWIRE_HOST_CORES"));
            case "stubborn" -> {
                new ProcessBuilder("sleep", "100").start();
                Runtime.getRuntime().addShutdownHook(new Thread(Probe::sleepForEver));
                System.out.println("ready");
                Probe.sleepForEver();
            }
            case "hog" -> {
                try {
                    for (int thread = 0; thread < 1000; thread++) new Thread(Probe::sleepForEver).start();
                } catch (OutOfMemoryError atTheLimit) {
                    System.out.println("ready");
                }
            }
            case "flood" -> {
                for (long line = 0; line < 100_000_000; line++) System.out.println(line);
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
