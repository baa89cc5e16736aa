package io.rankwire.launcher.cli;

import io.rankwire.internal.settings.CollectiveSettings;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.launcher.KeptVariables;
import io.rankwire.launcher.LaunchException;
import io.rankwire.launcher.Ranges;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that shape a rank's environment and JVM. */
final class RankOptions {
    @Option(
            names = "-x",
            paramLabel = "NAME[=VALUE]",
            description =
                    "Sets a variable for all ranks, or passes on its value here. {rank} and {local_rank} are filled in.")
    List<String> exports = new ArrayList<>();

    @Option(
            names = "--transports",
            paramLabel = "LIST",
            description = "The transports to use, as in shm,tcp, or to leave out, as in ^tcp.")
    @Nullable
    String transports;

    @Option(
            names = "--tls",
            description = "Encrypts on loopback too, and leaves out transports that cannot. By default TCP is"
                    + " encrypted between machines.")
    boolean tls;

    @Option(names = "--no-tls", description = "Encrypts nothing, for a network that you trust.")
    boolean noTls;

    @Option(
            names = "--topology",
            paramLabel = "FILE",
            description = "The cluster's switches, as in Slurm's topology.conf.")
    @Nullable
    String topology;

    @Option(names = "--no-topology", description = "Chooses algorithms as if all hosts were on one switch.")
    boolean noTopology;

    @Option(names = "--tuning", paramLabel = "FILE", description = "Measured times from jrun tune.")
    @Nullable
    String tuning;

    @Option(
            names = {"-v", "--verbose"},
            description = "Prints the lanes that the job chose.")
    boolean verbose;

    @Option(
            names = "--jvm-option",
            paramLabel = "RANKS:OPTION",
            description = "A JVM option for some ranks, as in 0,2:-Xmx8g. In any JVM option, {rank} is the rank.")
    List<String> rankOptions = new ArrayList<>();

    @Option(
            names = "--debug",
            paramLabel = "RANKS",
            description = "These ranks wait for a debugger, on their host's loopback.")
    @Nullable
    String debug;

    @Option(
            names = "--debug-port",
            paramLabel = "PORT",
            description = "A rank's debugger port is this plus its rank. By default 5005.")
    int debugPort = 5005;

    /** What ranks on every host get, beyond their agent's environment. */
    Map<String, String> environment() {
        Map<String, String> environment = KeptVariables.usersEnvironment();
        environment.keySet().removeIf(name -> !isAlwaysPassed(name));
        environment.remove(JobSettings.PARENT.variable()); // This jrun may itself have been started by a spawned rank.
        environment.putAll(variables(exports));
        if (transports != null) environment.put(TransportSettings.TRANSPORTS.variable(), transports);
        if (topology != null) environment.put(CollectiveSettings.TOPOLOGY.variable(), topology);
        if (noTopology) environment.put(CollectiveSettings.TOPOLOGY.variable(), CollectiveSettings.NO_TOPOLOGY);
        if (tls && noTls) throw LaunchException.usage("give --tls or --no-tls, not both");
        if (tls || noTls) environment.put(TransportSettings.TLS.variable(), Boolean.toString(tls));
        if (topology != null && noTopology) throw LaunchException.usage("give --topology or --no-topology, not both");
        if (tuning != null) environment.put(CollectiveSettings.TUNING.variable(), tuning);
        if (verbose) environment.put(JobSettings.VERBOSE.variable(), "true");
        return environment;
    }

    private static boolean isAlwaysPassed(String name) {
        return name.startsWith("RANKWIRE_")
                || name.startsWith("LC_")
                || name.equals("LANG")
                || name.equals("OMP_NUM_THREADS")
                || KeptVariables.NAMES.contains(name);
    }

    /** What some {@code -x} options set. */
    static Map<String, String> variables(List<String> exports) {
        Map<String, String> variables = new HashMap<>();
        for (String export : exports) {
            int equals = export.indexOf('=');
            String name = equals < 0 ? export : export.substring(0, equals);
            String value = equals < 0 ? KeptVariables.usersEnvironment().get(name) : export.substring(equals + 1);
            if (name.isEmpty()) throw LaunchException.usage("-x " + export + ": expected NAME or NAME=VALUE");
            if (value == null) System.err.println("jrun: warning: -x " + name + ": no such variable here");
            else variables.put(name, value);
        }
        return variables;
    }

    /** The settings as the ranks will see them, checked here so that a mistake is reported once. */
    static Settings checkedSettings(Map<String, String> environment, List<String> jvmOptions) {
        Map<String, String> properties = new HashMap<>();
        for (String option : jvmOptions) {
            int equals = option.indexOf('=');
            if (option.startsWith("-D") && equals > 0 && !option.contains("{rank}")) {
                properties.put(option.substring(2, equals), option.substring(equals + 1));
            }
        }
        Map<String, String> ofRankZero = new HashMap<>();
        for (var variable : environment.entrySet())
            ofRankZero.put(
                    variable.getKey(),
                    variable.getValue().replace("{rank}", "0").replace("{local_rank}", "0"));
        Settings settings = Settings.defaults().withAll(ofRankZero).withAll(properties);
        settings.warnings().forEach(warning -> System.err.println("jrun: warning: " + warning));
        try {
            settings.validate();
        } catch (IllegalArgumentException e) {
            throw LaunchException.usage(String.valueOf(e.getMessage()));
        }
        return settings;
    }

    /** Options for some ranks do not apply to a {@code spawned} job. */
    List<String> jvmOptions(List<String> common, int rank, int size, boolean spawned) {
        List<String> options = new ArrayList<>(common);
        for (String given : spawned ? List.<String>of() : rankOptions) {
            int colon = given.indexOf(":-");
            if (colon < 0)
                throw LaunchException.usage("--jvm-option " + given + ": expected RANKS:OPTION, as in 0,2:-Xmx8g");
            if (ranks("--jvm-option", given.substring(0, colon), size).get(rank))
                options.add(given.substring(colon + 1));
        }
        options.replaceAll(option -> option.replace("{rank}", Integer.toString(rank)));
        if (!spawned && debug != null && ranks("--debug", debug, size).get(rank)) {
            long port = (long) debugPort + rank;
            if (debugPort < 1 || port > 65535)
                throw LaunchException.usage("--debug-port: rank " + rank + " would get port " + port);
            options.add("-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,quiet=y,address=127.0.0.1:" + port);
        }
        return options;
    }

    /** Says where a rank waits for a debugger, if it does. */
    void announceDebugger(int rank, int size, String host) {
        if (debug != null && ranks("--debug", debug, size).get(rank))
            System.err.println(
                    "jrun: rank " + rank + " on " + host + " waits for a debugger at 127.0.0.1:" + (debugPort + rank));
    }

    private static BitSet ranks(String option, String text, int size) {
        try {
            return Ranges.parse(text.equalsIgnoreCase("all") ? "0-" + (size - 1) : text, size);
        } catch (IllegalArgumentException e) {
            throw LaunchException.usage(option + " " + text + ": " + e.getMessage());
        }
    }
}
