package io.rankwire.internal.settings;

import java.util.ArrayList;
import java.util.List;

/** Network interfaces to use ({@code ib0,eth*}) or to leave out ({@code ^eth0}). Letter case does not matter. */
public record DeviceFilter(List<String> patterns, boolean excludes) {
    public static DeviceFilter parse(String text) {
        String list = text.strip();
        if (list.equalsIgnoreCase("all")) return new DeviceFilter(List.of(), true);
        boolean excludes = list.startsWith("^");
        List<String> patterns = new ArrayList<>();
        for (String item : list.split(",", -1)) {
            String name = item.strip();
            if (excludes && name.startsWith("^")) name = name.substring(1).strip();
            if (name.isEmpty()) continue;
            if (!name.matches("[^\\s^*/]+\\*?")) {
                throw new IllegalArgumentException("'" + name + "' is no interface name; separate names with commas,"
                        + " put ^ only before the whole list, and * only at the end of a name");
            }
            patterns.add(name);
        }
        if (patterns.isEmpty()) throw new IllegalArgumentException("expected names such as ib0,eth* or ^eth0");
        return new DeviceFilter(patterns, excludes);
    }

    public boolean allowsAll() {
        return patterns.isEmpty();
    }

    public boolean allows(String device) {
        return lists(device) != excludes;
    }

    /** Whether the user asked for this interface by name. */
    public boolean demands(String device) {
        return !excludes && lists(device);
    }

    private boolean lists(String device) {
        for (String pattern : patterns) {
            boolean prefix = pattern.endsWith("*");
            if (prefix
                    ? device.regionMatches(true, 0, pattern, 0, pattern.length() - 1)
                    : device.equalsIgnoreCase(pattern)) {
                return true;
            }
        }
        return false;
    }
}
