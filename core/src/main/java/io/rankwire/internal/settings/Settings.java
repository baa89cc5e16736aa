package io.rankwire.internal.settings;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The values that one job runs with. Code overrides system properties, which override the environment. Immutable. */
public final class Settings {
    /** Keyed by variable name, whichever way a value was given. */
    private final Map<String, String> texts;

    private Settings(Map<String, String> texts) {
        this.texts = texts;
    }

    /** Every setting at its default. */
    public static Settings defaults() {
        return new Settings(Map.of());
    }

    /** This process's environment and system properties. */
    public static Settings ofProcess() {
        return ofProcess(System.getenv());
    }

    /** A rank's own environment, and this process's system properties. */
    public static Settings ofProcess(Map<String, String> environment) {
        Map<String, String> properties = new HashMap<>();
        for (String name : System.getProperties().stringPropertyNames()) {
            if (isOurs(name)) properties.put(name, System.getProperty(name, ""));
        }
        return defaults().withAll(environment).withAll(properties);
    }

    /** Adds the entries that are named like a variable or a property of ours, and ignores the rest. */
    public Settings withAll(Map<String, String> entries) {
        Map<String, String> merged = new TreeMap<>(texts);
        for (var entry : entries.entrySet()) {
            if (isOurs(entry.getKey())) merged.put(variableOf(entry.getKey()), entry.getValue());
        }
        return new Settings(merged);
    }

    public Settings with(Setting<?> setting, String text) {
        return withAll(Map.of(setting.variable(), text));
    }

    /** The given value, or else the default, which the setting must have. */
    public <T> T get(Setting<T> setting) {
        return setting.parse(text(setting));
    }

    /** The given value or the default; empty when there is neither. */
    public <T> Optional<T> find(Setting<T> setting) {
        String text = text(setting);
        return text.isEmpty() ? Optional.empty() : Optional.of(setting.parse(text));
    }

    /** The unparsed value or default. A blank value counts as not set. */
    public String text(Setting<?> setting) {
        String text = texts.getOrDefault(setting.variable(), "");
        return text.isBlank() ? setting.defaultText() : text;
    }

    /** Whether it has a value other than by default. */
    public boolean isGiven(Setting<?> setting) {
        return !texts.getOrDefault(setting.variable(), "").isBlank();
    }

    /** What was given, by variable name. */
    public Map<String, String> given() {
        return Collections.unmodifiableMap(texts);
    }

    /** Throws for the first known setting whose value cannot be read. */
    public void validate() {
        for (Setting<?> setting : Catalog.ALL) {
            if (isGiven(setting)) setting.parse(text(setting));
        }
    }

    /** One warning for each name that is no setting, with the nearest that is. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        for (String variable : texts.keySet()) {
            if (Catalog.named(variable).isEmpty()) warnings.add(Catalog.unknown(variable));
        }
        return warnings;
    }

    /** The spelling in the environment of a name given in either spelling. */
    public static String variableOf(String name) {
        return name.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
    }

    private static boolean isOurs(String name) {
        return name.startsWith(Setting.VARIABLE_PREFIX) || name.startsWith(Setting.PROPERTY_PREFIX);
    }
}
