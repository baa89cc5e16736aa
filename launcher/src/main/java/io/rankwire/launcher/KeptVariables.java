package io.rankwire.launcher;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The variables with JVM options are for the ranks, so the scripts that start {@code jrun} and its agents rename them. */
public final class KeptVariables {
    public static final List<String> NAMES = List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");
    public static final String PREFIX = "JRUN_KEPT_";

    private KeptVariables() {}

    /** This process's environment as the user had it. */
    public static Map<String, String> usersEnvironment() {
        Map<String, String> environment = new HashMap<>(System.getenv());
        restore(environment);
        return environment;
    }

    public static void restore(Map<String, String> environment) {
        for (String name : NAMES) {
            String value = environment.remove(PREFIX.concat(name));
            if (value != null) environment.put(name, value);
        }
    }
}
