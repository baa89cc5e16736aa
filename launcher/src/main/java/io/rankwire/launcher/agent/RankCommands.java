package io.rankwire.launcher.agent;

import io.rankwire.internal.control.LaunchedRank;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.launcher.Library;
import io.rankwire.launcher.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes the command line and environment of each rank of a host. */
final class RankCommands {
    private static final List<String> OPTION_VARIABLES =
            List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

    private final Order order;
    private final Order.Job job;
    private final Path scratch;
    private final int port;
    private final boolean remote;
    private final Path directory;
    private final int hostCores = Runtime.getRuntime().availableProcessors();
    private final List<BitSet> bound = new ArrayList<>();

    RankCommands(Order order, Path scratch, int port, boolean remote) throws IOException {
        this.order = order;
        this.job = order.job();
        this.scratch = scratch;
        this.port = port;
        this.remote = remote;
        boolean present = Files.isDirectory(Path.of(job.directory()));
        if (!present && !job.staged()) {
            throw new IOException(
                    "there is no folder " + job.directory() + "; without a shared file system, use --stage");
        }
        directory = present ? Path.of(job.directory()) : scratch;
        if (job.binding().bindTo() == Binding.Level.NONE) return;
        if (!Tools.exists("taskset")) throw new IOException("binding ranks needs Linux and its taskset program");
        CpuLayout layout = CpuLayout.inherited();
        for (int i = 0; i < order.machineRanks(); i++) bound.add(job.binding().cpus(layout, i, order.machineRanks()));
    }

    ProcessBuilder builder(int localRank) {
        Order.Rank rank = order.ranks().get(localRank);
        var builder = new ProcessBuilder().directory(directory.toFile());
        Map<String, String> environment = builder.environment();
        fill(environment, rank.rank());

        List<String> command = new ArrayList<>();
        BitSet cpus = bound.isEmpty() ? null : bound.get(order.machineIndex() + localRank);
        if (cpus != null) {
            command.addAll(List.of(
                    "taskset", "-c", cpus.stream().mapToObj(Integer::toString).collect(Collectors.joining(","))));
        }
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        var chosen = new StringBuilder(String.join(" ", rank.jvmOptions()));
        for (String variable : OPTION_VARIABLES) chosen.append(' ').append(environment.getOrDefault(variable, ""));
        command.addAll(JvmFlags.defaults(chosen.toString(), order.machineRanks(), share(cpus), job.modular()));
        if (!job.modular() && !job.staged()) {
            Library.installed().rankCache().ifPresent(file -> command.addAll(JvmFlags.cache(file, chosen.toString())));
        }
        command.addAll(rank.jvmOptions());
        for (String word : job.launch()) {
            command.add(
                    word.equals(Order.RANK)
                            ? Integer.toString(rank.rank())
                            : word.replace(Order.SCRATCH, scratch.toString()));
        }
        return builder.command(command);
    }

    private int share(@Nullable BitSet cpus) {
        if (cpus == null) return Math.max(job.binding().coresPerRank(), hostCores / order.machineRanks());
        return Math.clamp(
                cpus.cardinality() / bound.stream().filter(cpus::intersects).count(), 1, hostCores);
    }

    private void fill(Map<String, String> environment, int rank) {
        // A remote agent has a locale of its own, and jrun's comes with the order.
        if (remote) environment.remove("LC_ALL");
        environment.putAll(job.environment());
        environment.remove(JobSettings.COORDINATOR.variable());
        environment.put(
                JobSettings.AGENT.variable(),
                LaunchedRank.ticket(port, rank, job.size(), job.singleMachine(), job.secret()));
        environment.put(JobSettings.RANK.variable(), Integer.toString(rank));
        environment.put(JobSettings.SIZE.variable(), Integer.toString(job.size()));
        environment.put(JobSettings.HOST_NAME.variable(), order.hostName());
        BitSet used = new BitSet();
        bound.forEach(used::or);
        int cores = bound.isEmpty() ? hostCores : Math.min(hostCores, used.cardinality());
        environment.putIfAbsent(JobSettings.HOST_CORES.variable(), Integer.toString(cores));
    }
}
