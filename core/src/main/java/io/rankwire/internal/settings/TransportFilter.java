package io.rankwire.internal.settings;

import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;

/** A list of transports to use ({@code shm,tcp}) or to leave out ({@code ^tcp,aeron}). */
public record TransportFilter(Set<String> names, boolean excludes) {
    public static TransportFilter parse(String text) {
        String list = text.strip().toLowerCase(Locale.ROOT);
        if (list.equals("all")) return new TransportFilter(Set.of(), true);
        boolean excludes = list.startsWith("^");
        Set<String> names = new LinkedHashSet<>();
        for (String item : list.split(",", -1)) {
            String name = item.strip();
            if (excludes && name.startsWith("^")) name = name.substring(1).strip();
            if (name.contains("^")) throw new IllegalArgumentException("^ comes first and excludes the whole list");
            if (!name.isEmpty()) names.add(name);
        }
        if (names.isEmpty()) throw new IllegalArgumentException("expected names such as shm,tcp or ^aeron");
        return new TransportFilter(names, excludes);
    }

    public boolean allows(String transport) {
        return names.contains(transport) != excludes;
    }

    /** Whether the user asked for this transport by name. */
    public boolean demands(String transport) {
        return !excludes && names.contains(transport);
    }
}
