package io.rankwire.internal.topology;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's lists of names, such as {@code n[01-04,7],rack[1-2]gpu[0-3]}. */
public final class NameRanges {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");
    private static final int MAX_NAME_LENGTH = 255;

    private NameRanges() {}

    /** The names in order. Throws {@link IllegalArgumentException} for a malformed list or more than {@code limit}. */
    public static List<String> expand(String list, int limit) {
        List<String> names = new ArrayList<>();
        int start = 0;
        boolean inBrackets = false;
        for (int i = 0; i <= list.length(); i++) {
            char c = i < list.length() ? list.charAt(i) : ',';
            if (c == '[' || c == ']') {
                if (inBrackets == (c == '[')) throw unbalanced(list);
                inBrackets = !inBrackets;
            } else if (c == ',' && !inBrackets) {
                if (i > start) expand("", list.substring(start, i), names, limit);
                start = i + 1;
            }
        }
        if (inBrackets) throw unbalanced(list);
        return names;
    }

    private static void expand(String prefix, String rest, List<String> names, int limit) {
        int open = rest.indexOf('[');
        if (prefix.length() + (open < 0 ? rest.length() : open) > MAX_NAME_LENGTH) {
            throw new IllegalArgumentException("a name is longer than " + MAX_NAME_LENGTH + " characters");
        }
        if (open < 0) {
            if (names.size() >= limit) throw new IllegalArgumentException("there are too many names");
            names.add(prefix + rest);
            return;
        }
        int close = rest.indexOf(']');
        for (String item : rest.substring(open + 1, close).split(",", -1)) {
            Matcher range = RANGE.matcher(item);
            if (!range.matches()) throw new IllegalArgumentException("'" + item + "' is no range such as 01-16");
            int first = Integer.parseInt(range.group(1));
            int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (last < first) throw new IllegalArgumentException("the range " + item + " runs backwards");
            for (int number = first; number <= last; number++) {
                String digits = Integer.toString(number);
                String padding = "0".repeat(Math.max(0, range.group(1).length() - digits.length()));
                expand(prefix + rest.substring(0, open) + padding + digits, rest.substring(close + 1), names, limit);
            }
        }
    }

    private static IllegalArgumentException unbalanced(String list) {
        return new IllegalArgumentException("the brackets in '" + list + "' do not match");
    }
}
