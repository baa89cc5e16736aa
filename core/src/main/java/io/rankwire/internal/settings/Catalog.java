package io.rankwire.internal.settings;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The list of all settings. */
public final class Catalog {
    public static final List<Setting<?>> ALL = all();

    private Catalog() {}

    public static Optional<Setting<?>> named(String variable) {
        for (Setting<?> setting : ALL) {
            if (setting.variable().equals(variable)) return Optional.of(setting);
        }
        return Optional.empty();
    }

    /** Says that {@code variable} is no setting, and names the nearest. */
    public static String unknown(String variable) {
        String nearest = ALL.stream()
                .filter(setting -> !setting.help().isEmpty())
                .map(Setting::variable)
                .min(Comparator.comparingInt(known -> editDistance(known, variable)))
                .orElseThrow();
        return variable + " is not a setting; did you mean " + nearest + "?";
    }

    private static List<Setting<?>> all() {
        List<Setting<?>> all = new ArrayList<>(JobSettings.ALL);
        all.addAll(TransportSettings.ALL);
        all.addAll(NetworkSettings.ALL);
        all.addAll(CollectiveSettings.ALL);
        all.addAll(RdmaSettings.ALL);
        return List.copyOf(all);
    }

    private static int editDistance(String from, String to) {
        int[] row = new int[to.length() + 1];
        for (int j = 0; j < row.length; j++) row[j] = j;
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
