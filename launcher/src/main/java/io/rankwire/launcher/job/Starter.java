package io.rankwire.launcher.job;

import io.rankwire.launcher.Tools;
import io.rankwire.launcher.hosts.Allocation;
import io.rankwire.launcher.hosts.Host;
import io.rankwire.launcher.hosts.SlurmGpus;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The command that runs {@code sh} on one other host: ssh, or a scheduler's own, which accounts for what it starts.
 *
 * @param remedy what to try if it starts nothing; may be empty
 */
public record Starter(List<String> command, Streams streams, String remedy) {
    /** What the command does with standard input and output. */
    public enum Streams {
        ENCRYPTED,
        PLAIN,
        /** It carries neither, so the script goes by the shared file system, and the agent dials back. */
        NONE
    }

    /**
     * What {@code srun} would take for options. They describe the user's tasks, and would refuse the agent, confine it
     * and all its ranks to one task's share of the node, or divert its streams. Without them a step has all of the
     * job's processors and memory on its node.
     */
    private static final Pattern SHAPES_A_STEP =
            Pattern.compile("(SLURM|SRUN)_(CPUS_PER_(TASK|GPU)|TRES_(PER_TASK|BIND)"
                    + "|NTASKS_PER_.*|GPUS(_PER_.*)?|GPU_BIND|GRES|MEM_(PER_.*|BIND.*)|CPU_BIND.*|HINT|THREADS_PER_CORE|EXACT"
                    + "|EXCLUSIVE|DISTRIBUTION|DIST_PLANESIZE|HOSTFILE|ARBITRARY_NODELIST|LABELIO|STD(IN|OUT|ERR)MODE"
                    + "|INPUT|OUTPUT|ERROR|UNBUFFEREDIO|BCAST)(_HET_GROUP_\\d+)?");

    private static final String OR_SSH = "; to log in instead, give --ssh ssh";

    /** Logs in with the user's command. */
    public static Starter login(List<String> ssh, Host host, Duration hostTimeout) {
        List<String> command = new ArrayList<>(ssh);
        boolean isSsh = Path.of(ssh.getFirst()).endsWith("ssh");
        // ssh takes the first port that it is given.
        if (host.port() != 0) command.addAll(isSsh ? 1 : command.size(), List.of("-p", Integer.toString(host.port())));
        if (isSsh) {
            // TCP doubles its pauses, so after a partition it may stay silent for as long again.
            long interval = Math.max(1, hostTimeout.toSeconds() / 10);
            long unanswered = Math.ceilDiv(2 * hostTimeout.toSeconds() + 3, interval);
            command.addAll(List.of(
                    "-T",
                    "-x",
                    "-oBatchMode=yes",
                    "-oServerAliveInterval=" + interval,
                    "-oServerAliveCountMax=" + unanswered));
        }
        command.addAll(List.of(host.name(), "sh"));
        return new Starter(command, isSsh ? Streams.ENCRYPTED : Streams.PLAIN, "");
    }

    /** The scheduler's means for this host, or ssh where it has none. */
    public static Starter within(
            Allocation allocation, Host host, Map<String, String> environment, Duration hostTimeout) {
        Starter ssh = login(List.of("ssh"), host, hostTimeout);
        int part = allocation.partOf(host);
        if (host.hasLogin() || (part < 0 && allocation.scheduler() != Allocation.Scheduler.SLURM)) return ssh;
        String name = host.name();
        return switch (allocation.scheduler()) {
            case SLURM -> srun(name, allocation.parts().size() > 1 ? part : -1, SlurmGpus.on(host, environment));
            // Torque has no pbs_tmrsh.
            case PBS ->
                find("pbs_tmrsh", environment.getOrDefault("PBS_EXEC", "/opt/pbs") + "/bin")
                        .map(tool -> new Starter(
                                List.of(tool, name, "/bin/sh"),
                                Streams.NONE,
                                "pbs_tmrsh writes its errors to the job's error file, and needs the working folder on"
                                        + " a shared file system" + OR_SSH))
                        .findFirst()
                        .orElse(ssh);
            case LSF ->
                find("blaunch", environment.getOrDefault("LSF_BINDIR", "/usr/bin"))
                        .map(tool -> new Starter(
                                List.of(tool, name, "/bin/sh"), Streams.PLAIN, "jrun used LSF's blaunch" + OR_SSH))
                        .findFirst()
                        .orElse(ssh);
            case GRID_ENGINE ->
                find("qrsh", environment.getOrDefault("SGE_BINARY_PATH", "/usr/bin"))
                        .map(tool -> new Starter(
                                List.of(tool, "-inherit", "-V", name, "/bin/sh"),
                                Streams.PLAIN,
                                "qrsh -inherit needs a parallel environment with control_slaves TRUE" + OR_SSH))
                        .findFirst()
                        .orElse(ssh);
        };
    }

    /** Takes out of the command's environment what it must not see. */
    void clean(Map<String, String> environment) {
        // A scheduler would pass the settings on in the clear, and the order holds them.
        environment
                .keySet()
                .removeIf(name -> name.startsWith("RANKWIRE_")
                        || SHAPES_A_STEP.matcher(name).matches());
    }

    private static Starter srun(String host, int part, String gpus) {
        List<String> command = new ArrayList<>(List.of(
                "srun",
                "--nodes=1",
                "--ntasks=1",
                "--ntasks-per-node=1",
                "--nodelist=" + host,
                "--overlap",
                "--whole",
                "--cpu-bind=none",
                "--mpi=none",
                "--export=ALL",
                "--quiet",
                "--job-name=jrun"));
        if (part >= 0) command.add("--het-group=" + part);
        if (!gpus.isEmpty()) command.add("--gres=" + gpus);
        command.add("sh");
        return new Starter(command, Streams.PLAIN, "");
    }

    /** A batch job's PATH often lacks the scheduler's own folder. */
    private static Stream<String> find(String tool, String folder) {
        if (Tools.exists(tool)) return Stream.of(tool);
        return Stream.of(Path.of(folder, tool)).filter(Files::isExecutable).map(Path::toString);
    }
}
