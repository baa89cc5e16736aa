package io.rankwire.simulator.internal.fabric;

import io.rankwire.internal.settings.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.Function;

/** The {@code name=value} items of a fabric's description. */
final class Parameters {
    private final Map<String, String> given = new LinkedHashMap<>();
    private final Set<String> known = new TreeSet<>();

    Parameters(List<String> items) {
        for (String item : items) {
            if (item.isBlank()) continue;
            String[] sides = item.split("=", 2);
            if (sides.length < 2) throw new IllegalArgumentException("expected name=value, not '" + item.strip() + "'");
            if (given.put(sides[0].strip(), sides[1].strip()) != null)
                throw new IllegalArgumentException(sides[0].strip() + " is given twice");
        }
    }

    <T> T get(String name, T otherwise, Function<String, T> parser) {
        known.add(name);
        String text = given.get(name);
        try {
            return text == null ? otherwise : parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(name + "=" + text + ": " + e.getMessage(), e);
        }
    }

    int count(String name, int otherwise, int least, int most) {
        return get(name, otherwise, text -> {
            if (text.matches("\\d{1,9}") && Integer.parseInt(text) >= least && Integer.parseInt(text) <= most)
                return Integer.parseInt(text);
            throw new IllegalArgumentException("expected a whole number from " + least + " to " + most);
        });
    }

    /** Also reads {@code 4:1}. */
    double number(String name, double otherwise, double least) {
        return get(name, otherwise, text -> {
            double value =
                    text.matches("\\d{1,6}(\\.\\d{1,6})?(:1)?") ? Double.parseDouble(text.replace(":1", "")) : -1;
            if (value < least) throw new IllegalArgumentException("expected a number from " + least);
            return value;
        });
    }

    double nanos(String name, double otherwise) {
        return get(name, otherwise, text -> {
            long nanos = Values.duration(text).toNanos();
            if (nanos >= 1_000_000_000)
                throw new IllegalArgumentException("expected a time below a second, with its unit, such as 2us");
            return (double) nanos;
        });
    }

    <E extends Enum<E>> E choice(String name, E otherwise) {
        return get(name, otherwise, text -> choose(otherwise.getDeclaringClass(), text));
    }

    static <E extends Enum<E>> E choose(Class<E> type, String text) {
        var names = new StringJoiner(", ");
        for (E constant : type.getEnumConstants()) {
            String name = constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
            if (name.equals(text.strip())) return constant;
            names.add(name);
        }
        throw new IllegalArgumentException("expected one of " + names);
    }

    /** Throws if an item was never asked for. */
    void requireAllUsed() {
        for (String name : given.keySet()) {
            if (!known.contains(name))
                throw new IllegalArgumentException(
                        "this fabric has no parameter '" + name + "'; it has " + String.join(", ", known));
        }
    }
}
