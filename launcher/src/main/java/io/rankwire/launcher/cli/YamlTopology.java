package io.rankwire.launcher.cli;

import io.rankwire.internal.settings.CollectiveSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.topology.Includes;
import io.rankwire.launcher.LaunchException;
import io.rankwire.launcher.hosts.TopologyYaml;
import io.rankwire.launcher.program.Shipment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Puts a {@code topology.conf} in the place of a {@code topology.yaml}, which the library cannot read. */
final class YamlTopology {
    private YamlTopology() {}

    /** For a job's ranks. */
    static void ship(Map<String, String> environment, Shipment shipment) {
        String variable = CollectiveSettings.TOPOLOGY.variable();
        environment.put(
                variable,
                replace(environment.getOrDefault(variable, ""), text -> shipment.addText("topology.conf", text)));
    }

    /** For this process. */
    static Settings translate(Settings settings) {
        String given = settings.get(CollectiveSettings.TOPOLOGY);
        return given.isEmpty()
                ? settings
                : settings.with(CollectiveSettings.TOPOLOGY, replace(given, YamlTopology::store));
    }

    private static String replace(String given, UnaryOperator<String> toFile) {
        if (!Includes.isYaml(given)) return given;
        try {
            return TopologyYaml.translate(given).map(toFile).orElse(CollectiveSettings.NO_TOPOLOGY);
        } catch (IllegalArgumentException e) {
            throw LaunchException.usage(String.valueOf(e.getMessage()));
        }
    }

    private static String store(String text) {
        try {
            Path file = Files.createTempFile("rankwire-", ".conf");
            file.toFile().deleteOnExit();
            return Files.writeString(file, text).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
