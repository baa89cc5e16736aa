package io.rankwire.internal.collective.plan.select;

import io.rankwire.internal.settings.CollectiveSettings;
import io.rankwire.internal.settings.Setting;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.topology.Includes;
import io.rankwire.internal.topology.TextFile;

/**
 * The settings and files that steer the choice. Rank 0's hold for the whole job. Empty text stands for "none".
 *
 * @param error why a file could not be read. It is raised only if it is rank 0's, and then on every rank.
 */
record Policy(
        String algorithms,
        boolean reproducible,
        String topologyName,
        String topologyText,
        String tuningName,
        String tuningText,
        String error) {
    static final Policy NONE = new Policy("", false, "", "", "", "", "");

    static Policy of(Settings settings) {
        String topology = settings.get(CollectiveSettings.TOPOLOGY);
        String tuning = settings.get(CollectiveSettings.TUNING);
        try {
            return new Policy(
                    settings.get(CollectiveSettings.ALGORITHM),
                    settings.get(CollectiveSettings.REPRODUCIBLE),
                    topology,
                    topology.equals(CollectiveSettings.NO_TOPOLOGY) ? "" : read(CollectiveSettings.TOPOLOGY, topology),
                    tuning,
                    read(CollectiveSettings.TUNING, tuning),
                    "");
        } catch (IllegalArgumentException e) {
            return new Policy("", false, "", "", "", "", String.valueOf(e.getMessage()));
        }
    }

    private static String read(Setting<String> setting, String file) {
        if (file.isEmpty()) return "";
        try {
            return setting.equals(CollectiveSettings.TOPOLOGY) ? Includes.expand(file) : TextFile.read(file, 1);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(setting.variable() + ": " + e.getMessage(), e);
        }
    }
}
