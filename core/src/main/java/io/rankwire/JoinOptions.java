package io.rankwire;

import io.rankwire.internal.settings.Catalog;
import io.rankwire.internal.settings.Settings;
import java.util.HashMap;
import java.util.Map;

/** Settings given in code. They override system properties and the environment. Immutable. */
public final class JoinOptions {
    private static final JoinOptions DEFAULTS = new JoinOptions(Map.of());

    private final Map<String, String> values;

    private JoinOptions(Map<String, String> values) {
        this.values = values;
    }

    /** {@return options that override nothing} */
    public static JoinOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Sets one setting.
     *
     * @param setting its name in either spelling, such as {@code RANKWIRE_TRANSPORTS} or {@code rankwire.transports}
     * @param value as it would be written in the environment
     * @return these options with that setting
     * @throws IllegalArgumentException if there is no such setting, or the value is wrong for it
     */
    public JoinOptions with(String setting, String value) {
        String variable = Settings.variableOf(setting);
        Catalog.named(variable)
                .orElseThrow(() -> new IllegalArgumentException(Catalog.unknown(variable)))
                .parse(value);
        Map<String, String> changed = new HashMap<>(values);
        changed.put(variable, value);
        return new JoinOptions(changed);
    }

    Settings over(Settings settings) {
        return settings.withAll(values);
    }
}
