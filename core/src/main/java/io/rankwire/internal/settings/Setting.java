package io.rankwire.internal.settings;

import java.util.Locale;
import java.util.function.Function;

/**
 * One setting, known as {@code RANKWIRE_NAME} in the environment and as {@code rankwire.name} among system properties.
 *
 * @param name upper case with underscores, without the prefix
 * @param defaultText what applies when nothing is set; empty when the library works it out
 * @param parser throws {@link IllegalArgumentException} with what it expects
 * @param help one sentence for the settings table; empty for a setting that only the launcher passes to its ranks
 */
public record Setting<T>(String name, String defaultText, Function<String, T> parser, String help) {
    static final String VARIABLE_PREFIX = "RANKWIRE_";
    static final String PROPERTY_PREFIX = "rankwire.";

    public String variable() {
        return VARIABLE_PREFIX + name;
    }

    public String property() {
        return PROPERTY_PREFIX + name.toLowerCase(Locale.ROOT).replace('_', '.');
    }

    /** The value of {@code text}, or an error that names this setting. */
    public T parse(String text) {
        try {
            return parser.apply(text.strip());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(variable() + "=" + text + ": " + e.getMessage(), e);
        }
    }
}
