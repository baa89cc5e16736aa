package io.rankwire.launcher.cli;

import io.rankwire.internal.collective.plan.select.RankFacts;
import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.settings.CollectiveSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.internal.topology.Machine;
import io.rankwire.internal.topology.Topology;
import io.rankwire.internal.topology.TopologyTree;
import io.rankwire.internal.transport.Providers;
import io.rankwire.launcher.LaunchException;
import io.rankwire.launcher.Library;
import io.rankwire.spi.TransportProvider;
import io.rankwire.spi.TransportUnavailableException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Prints what a rank on this host would find. */
@Command(
        name = "jrun info",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        description = "Lists this host's transports and GPUs, why any is unavailable, and its topology.")
final class InfoCommand implements Callable<Integer> {
    @Option(names = "--transports", paramLabel = "LIST", description = "As for a job.")
    @Nullable
    String transports;

    @Option(names = "--tls", description = "As for a job.")
    boolean tls;

    @Option(names = "--no-tls", description = "As for a job.")
    boolean noTls;

    @Option(
            names = "--topology",
            paramLabel = "FILE",
            description = "A topology.conf or topology.yaml to draw as well.")
    @Nullable
    String topology;

    @Override
    public Integer call() throws IOException {
        Settings settings = Settings.ofProcess();
        if (transports != null) settings = settings.with(TransportSettings.TRANSPORTS, transports);
        if (tls && noTls) throw LaunchException.usage("give --tls or --no-tls, not both");
        if (tls || noTls) settings = settings.with(TransportSettings.TLS, Boolean.toString(tls));
        if (topology != null) settings = settings.with(CollectiveSettings.TOPOLOGY, topology);
        settings.warnings().forEach(warning -> System.err.println("jrun: warning: " + warning));
        try {
            System.out.print(report(YamlTopology.translate(settings)));
            return 0;
        } catch (IllegalArgumentException e) {
            throw LaunchException.usage(String.valueOf(e.getMessage()));
        }
    }

    private static String report(Settings settings) throws IOException {
        settings.validate();
        List<TransportProvider> providers = Providers.installed();
        Providers.checkNames(providers, settings);
        providers.sort(Comparator.comparingInt(TransportProvider::preference));
        var text = new StringBuilder("Rankwire " + Library.version() + " on Java " + Runtime.version()
                + "\nMemory is reached " + Raw.describe() + "\n\nTransports, in order of preference\n");
        for (TransportProvider provider : providers) text.append(describe(provider, settings));
        text.append("\nGPUs\n").append(GpuReport.ofThisHost());
        text.append("\nTopology\n");
        String host = io.rankwire.internal.control.Machine.name();
        Topology switches = RankFacts.local(settings, host, 1).topologyInFile();
        if (!switches.isEmpty()) text.append(TopologyTree.of(switches));
        return text.append(TopologyTree.of(host, Machine.local())).toString();
    }

    private static String describe(TransportProvider provider, Settings settings) {
        String reason = Providers.exclusion(provider, settings, false);
        try {
            if (reason.isEmpty()) {
                List<String> lines = new ArrayList<>(provider.describe(settings.given()));
                String limit = Providers.exclusion(provider, settings, true);
                if (!limit.isEmpty()) lines.add(limit);
                return "  " + provider.name() + ": available\n"
                        + String.join("\n", lines).indent(4);
            }
        } catch (TransportUnavailableException e) {
            reason = String.valueOf(e.getMessage());
        }
        return "  " + provider.name() + ": unavailable: " + reason + "\n";
    }
}
