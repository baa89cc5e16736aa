package io.rankwire.launcher.agent;

import io.rankwire.internal.control.InputOnDemand;
import io.rankwire.internal.control.LaunchedRank;
import io.rankwire.internal.control.RankMain;
import io.rankwire.internal.hosting.RankOrder;
import io.rankwire.internal.hosting.SharedJvm;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.launcher.KeptVariables;
import io.rankwire.launcher.Tools;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Makes the command line and environment of each JVM of a host. */
final class RankCommands {
    private final Order order;
    private final Order.Job job;
    private final Path scratch;
    private final int port;
    private final boolean remote;
    private final Path directory;
    private final int hostCores = Runtime.getRuntime().availableProcessors();
    private final RankCache cache = RankCache.installed();
    private final List<BitSet> bound = new ArrayList<>();
    private List<BitSet> numaNodes = List.of();
    private List<List<HostGpus.Gpu>> gpus = List.of();
    private int usedCores = hostCores;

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
        if (job.gpus().perRank() > 0) {
            String inherited = job.environment().getOrDefault(HostGpus.VISIBLE, System.getenv(HostGpus.VISIBLE));
            gpus = job.gpus().deal(HostGpus.visible(Path.of("/"), inherited), order.machineRanks());
            if (job.gpus().nearCores() && Tools.exists("taskset"))
                bound.addAll(job.gpus().cpus(gpus, job.binding(), CpuLayout.inherited()));
        }
        if (bound.isEmpty()) {
            if (job.binding().bindTo() == Binding.Level.NONE) return;
            if (!Tools.exists("taskset")) throw new IOException("binding ranks needs Linux and its taskset program");
            CpuLayout layout = CpuLayout.inherited();
            numaNodes = layout.domains(Binding.Level.NUMA);
            for (int i = 0; i < order.machineRanks(); i++)
                bound.add(job.binding().cpus(layout, i, order.machineRanks()));
        }
        var used = new BitSet();
        bound.forEach(used::or);
        usedCores = Math.min(hostCores, used.cardinality());
    }

    /** The ranks of each JVM, by their place among this host's. */
    Collection<List<Integer>> jvms() {
        Map<List<Integer>, List<Integer>> jvms = new LinkedHashMap<>();
        for (int local = 0; local < order.ranks().size(); local++) {
            if (order.only() != Order.ALL
                    && order.only() != order.ranks().get(local).rank()) continue;
            int jvm = job.ranksPerJvm() == Order.BY_NUMA_NODE ? numaNode(cpus(local)) : local / job.ranksPerJvm();
            int program = order.ranks().get(local).start().first();
            jvms.computeIfAbsent(List.of(jvm, program), _ -> new ArrayList<>()).add(local);
        }
        return jvms.values();
    }

    JvmCommand command(List<Integer> localRanks) throws IOException {
        Order.Rank first = order.ranks().get(localRanks.getFirst());
        var builder = new ProcessBuilder().directory(directory.toFile());
        Map<String, String> environment = builder.environment();
        List<String> launch = launch(first);
        boolean modular = first.start().modular();
        String cue = localRanks.size() == 1
                ? fill(environment, localRanks.getFirst())
                : shareJvm(localRanks, environment, launch);

        var cpus = new BitSet();
        for (int local : localRanks) cpus.or(cpus(local));
        List<String> command = new ArrayList<>();
        if (!cpus.isEmpty()) {
            command.addAll(List.of(
                    "taskset", "-c", cpus.stream().mapToObj(Integer::toString).collect(Collectors.joining(","))));
        }
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        var inherited = new StringBuilder();
        for (String variable : KeptVariables.NAMES)
            inherited.append(' ').append(environment.getOrDefault(variable, ""));
        var share = new JvmFlags.Share(
                localRanks.size(),
                order.machineRanks(),
                cores(cpus, localRanks.size()),
                order.machineRanks() > usedCores);
        command.addAll(JvmFlags.defaults(String.join(" ", first.jvmOptions()) + inherited, share, modular));
        String temporary = temporaryFolder(environment);
        if (!temporary.equals("/tmp") && inherited.indexOf("-Djava.io.tmpdir=") < 0)
            command.add("-Djava.io.tmpdir=" + temporary);
        if (remote && first.rank() == 0 && !modular) command.add("-D" + InputOnDemand.WISH + "=" + inputWish());
        command.addAll(
                modular || job.staged()
                        ? first.jvmOptions()
                        : cache.withOptions(first.jvmOptions(), inherited.toString(), share));
        command.addAll(launch);
        return new JvmCommand(builder.command(command), cue);
    }

    /** The file by which rank 0 asks for input. */
    Path inputWish() {
        return scratch.resolve("input-wanted");
    }

    /** The JVM heeds no variable for it. The agent's own folder is one that its script has found to be writable. */
    private static String temporaryFolder(Map<String, String> environment) {
        String given = environment.getOrDefault("TMPDIR", "");
        boolean usable = !given.isEmpty() && new File(given).isDirectory() && new File(given).canWrite();
        return usable ? given : System.getProperty("java.io.tmpdir");
    }

    /** The command line after the JVM's options. */
    private List<String> launch(Order.Rank rank) {
        List<String> words = new ArrayList<>();
        for (String word : rank.start().launch())
            words.add(
                    word.equals(Order.RANK)
                            ? Integer.toString(rank.rank())
                            : word.replace(Order.SCRATCH, scratch.toString()));
        return words;
    }

    /** Leaves in the environment what all the ranks have in common, and returns the file that holds the rest. */
    private String shareJvm(List<Integer> localRanks, Map<String, String> environment, List<String> launch)
            throws IOException {
        int main = launch.indexOf(RankMain.class.getName());
        List<RankOrder> orders = new ArrayList<>();
        for (int local : localRanks) {
            Order.Rank rank = order.ranks().get(local);
            Map<String, String> own = new HashMap<>(environment);
            fill(own, local);
            orders.add(new RankOrder(rank.rank(), cpus(local), own, launch(rank).subList(main + 1, launch.size())));
        }
        fill(environment, localRanks.getFirst());
        for (RankOrder each : orders)
            environment
                    .entrySet()
                    .removeIf(entry -> !entry.getValue().equals(each.variables().get(entry.getKey())));
        for (RankOrder each : orders) each.variables().keySet().removeAll(environment.keySet());
        // A JVM that one of the ranks starts can tell from an inherited ticket that it is no rank of this job.
        String ticket = JobSettings.AGENT.variable();
        environment.put(ticket, orders.getFirst().variables().get(ticket));
        Path file = Files.write(scratch.resolve("ranks-" + orders.getFirst().rank()), RankOrder.encode(orders));
        launch.set(main, SharedJvm.class.getName());
        launch.add(main + 1, file.toString());
        return file.toString();
    }

    /** Empty if ranks are not pinned. */
    private BitSet cpus(int localRank) {
        return bound.isEmpty() ? new BitSet() : bound.get(order.machineIndex() + localRank);
    }

    /** A JVM's share of the cores, for so many ranks on these CPUs. */
    private int cores(BitSet cpus, int ranks) {
        if (cpus.isEmpty()) return Math.max(job.binding().coresPerRank(), ranks * hostCores / order.machineRanks());
        return Math.clamp(
                (long) ranks
                        * cpus.cardinality()
                        / bound.stream().filter(cpus::intersects).count(),
                1,
                hostCores);
    }

    private int numaNode(BitSet cpus) {
        int node = 0;
        while (node < numaNodes.size() && !numaNodes.get(node).intersects(cpus)) node++;
        return node;
    }

    /** Returns the rank's ticket. */
    private String fill(Map<String, String> environment, int local) {
        int rank = order.ranks().get(local).rank();
        KeptVariables.restore(environment);
        // A remote agent has a locale of its own, and jrun's comes with the order.
        if (remote) environment.remove("LC_ALL");
        for (Map<String, String> given :
                List.of(job.environment(), order.ranks().get(local).start().environment())) {
            for (var variable : given.entrySet()) {
                String value = variable.getValue()
                        .replace(Order.SCRATCH, scratch.toString())
                        .replace("{rank}", Integer.toString(rank))
                        .replace("{local_rank}", Integer.toString(local));
                environment.put(variable.getKey(), value);
            }
        }
        if (!gpus.isEmpty() && !order.ranks().get(local).start().environment().containsKey(HostGpus.VISIBLE)) {
            List<String> ids = gpus.get(order.machineIndex() + local).stream()
                    .map(HostGpus.Gpu::id)
                    .toList();
            // Numbers that were not inherited count along the bus, and not from the fastest.
            if (environment.put(HostGpus.VISIBLE, String.join(",", ids)) == null)
                environment.put("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
        }
        // Native libraries size their thread pools by the whole host.
        environment.putIfAbsent("OMP_NUM_THREADS", Integer.toString(cores(cpus(local), 1)));
        environment.put(JobSettings.LOCAL_RANK.variable(), Integer.toString(local));
        environment.put(
                JobSettings.LOCAL_SIZE.variable(),
                Integer.toString(order.ranks().size()));
        environment.remove(JobSettings.COORDINATOR.variable());
        String ticket = LaunchedRank.ticket(port, rank, job.size(), job.singleMachine(), job.secret(), order.party());
        environment.put(JobSettings.AGENT.variable(), ticket);
        environment.put(JobSettings.RANK.variable(), Integer.toString(rank));
        environment.put(JobSettings.SIZE.variable(), Integer.toString(job.size()));
        environment.put(JobSettings.HOST_NAME.variable(), order.hostName());
        environment.putIfAbsent(JobSettings.HOST_CORES.variable(), Integer.toString(usedCores));
        return ticket;
    }
}
