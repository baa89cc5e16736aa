package io.rankwire.launcher.check;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the check's ranks tell {@code jrun}: marked lines of fields between tabs, among whatever else a JVM prints. */
final class Records {
    private static final String MARK = "@check\t";

    private Records() {}

    static void print(Object... fields) {
        System.out.println(Stream.of(fields)
                .map(field -> String.valueOf(field).replaceAll("\\p{Cntrl}", " "))
                .collect(Collectors.joining("\t", MARK, "")));
    }

    static List<List<String>> parse(String output) {
        return output.lines()
                .filter(line -> line.startsWith(MARK))
                .map(line -> List.of(line.substring(MARK.length()).split("\t", -1)))
                .toList();
    }
}
