package io.rankwire.internal.settings;

/** Which connections are put under TLS, from the fewest to the most. Where two ends differ, the stricter counts. */
public enum Encryption {
    NEVER,
    BETWEEN_MACHINES,
    ALWAYS;

    public static Encryption parse(String text) {
        if (text.equalsIgnoreCase("auto")) return BETWEEN_MACHINES;
        try {
            return Values.flag(text) ? ALWAYS : NEVER;
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("expected auto, true or false", e);
        }
    }

    public boolean covers(boolean leavesMachine) {
        return this == ALWAYS || (this == BETWEEN_MACHINES && leavesMachine);
    }
}
