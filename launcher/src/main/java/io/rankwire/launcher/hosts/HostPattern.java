package io.rankwire.launcher.hosts;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's way of writing many hosts: {@code node[01-04,7],rack[1-2]n[1-8]}. */
final class HostPattern {
    static final int MAX_HOSTS = 65_536;

    private static final int MAX_BRACKETS = 8;
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

    /** Never starts with "-", which ssh would take for an option. */
    private static final Pattern NAME = Pattern.compile("(\\w[\\w.-]{0,127}@){0,2}[\\w:][\\w.:%-]{0,252}");

    private HostPattern() {}

    /** Splits at the commas that are outside brackets, and drops empty items. */
    static List<String> items(String list) {
        List<String> items = new ArrayList<>();
        boolean inBrackets = false;
        int start = 0;
        for (int i = 0; i <= list.length(); i++) {
            char c = i < list.length() ? list.charAt(i) : ',';
            if (c == '[' || c == ']') inBrackets = c == '[';
            if (c != ',' || (inBrackets && i < list.length())) continue;
            if (!list.substring(start, i).isBlank())
                items.add(list.substring(start, i).strip());
            start = i + 1;
        }
        return items;
    }

    static List<String> expand(String pattern) {
        if (pattern.chars().filter(c -> c == '[').count() > MAX_BRACKETS) throw notAName(pattern);
        List<String> names = new ArrayList<>();
        expand("", pattern, names);
        return names;
    }

    private static void expand(String prefix, String rest, List<String> names) {
        int open = rest.indexOf('[');
        int close = rest.indexOf(']');
        if (open < 0 || close < open) {
            if (!NAME.matcher(prefix + rest).matches()) throw notAName(prefix + rest);
            if (names.size() == MAX_HOSTS) throw tooMany();
            names.add(prefix + rest);
            return;
        }
        for (String item : rest.substring(open + 1, close).split(",", -1)) {
            Matcher range = RANGE.matcher(item.strip());
            if (!range.matches())
                throw new IllegalArgumentException("expected a range such as [01-04], not [" + item + "]");
            int first = Integer.parseInt(range.group(1));
            int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (first > last) throw new IllegalArgumentException("the range [" + item + "] counts backwards");
            for (int number = first; number <= last; number++) {
                String digits = Integer.toString(number);
                String padding = "0".repeat(Math.max(0, range.group(1).length() - digits.length()));
                expand(prefix + rest.substring(0, open) + padding + digits, rest.substring(close + 1), names);
            }
        }
    }

    static IllegalArgumentException tooMany() {
        return new IllegalArgumentException("more than " + MAX_HOSTS + " hosts");
    }

    private static IllegalArgumentException notAName(String text) {
        return new IllegalArgumentException("'" + text.replaceAll("\\p{Cntrl}", "?") + "' is not a host name");
    }
}
