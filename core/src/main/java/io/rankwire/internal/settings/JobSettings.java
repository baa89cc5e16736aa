package io.rankwire.internal.settings;

import java.util.List;

/** How a process finds its job. */
public final class JobSettings {
    public static final Setting<String> HOST_NAME = new Setting<>(
            "HOST_NAME",
            "",
            text -> text,
            "The name of this rank's host. Ranks with different names never share memory.");

    public static final Setting<Boolean> VERBOSE =
            new Setting<>("VERBOSE", "false", Values::flag, "Prints the lanes that the job chose.");

    static final List<Setting<?>> ALL = List.of(HOST_NAME, VERBOSE);

    private JobSettings() {}
}
