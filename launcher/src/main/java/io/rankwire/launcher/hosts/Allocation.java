package io.rankwire.launcher.hosts;

import io.rankwire.launcher.LaunchException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The hosts and slots that a batch scheduler has given to the job in which {@code jrun} runs.
 *
 * @param parts the components of a heterogeneous Slurm job; any other allocation has one
 */
public record Allocation(Scheduler scheduler, List<List<Host>> parts) {
    /** In the order in which they are looked for, since Slurm can pose as PBS. */
    public enum Scheduler {
        SLURM,
        PBS,
        LSF,
        GRID_ENGINE
    }

    /** Empty outside an allocation. */
    public static Optional<Allocation> of(Map<String, String> environment) {
        if (environment.containsKey("SLURM_JOB_ID") && SlurmNodes.arePresent(environment))
            return Optional.of(new Allocation(Scheduler.SLURM, SlurmNodes.parts(environment)));
        if (environment.containsKey("PBS_NODEFILE")) return fromFile(Scheduler.PBS, "PBS_NODEFILE", environment);
        String pairs = environment.getOrDefault("LSB_MCPU_HOSTS", "");
        if (!pairs.isBlank()) return Optional.of(new Allocation(Scheduler.LSF, List.of(lsfHosts(pairs))));
        if (environment.containsKey("LSB_DJOB_HOSTFILE"))
            return fromFile(Scheduler.LSF, "LSB_DJOB_HOSTFILE", environment);
        if (environment.containsKey("PE_HOSTFILE")) return fromFile(Scheduler.GRID_ENGINE, "PE_HOSTFILE", environment);
        return Optional.empty();
    }

    /** Each host once, with all its slots. */
    public List<Host> hosts() {
        return HostList.merge(parts.stream().flatMap(List::stream).toList());
    }

    /** The first part that has this host, or -1. */
    public int partOf(Host host) {
        for (int part = 0; part < parts.size(); part++) {
            if (parts.get(part).stream().anyMatch(own -> isSame(own.name(), host.name()))) return part;
        }
        return -1;
    }

    /** Schedulers and hosts often differ on whether a name has its domain. */
    public static boolean isSame(String one, String other) {
        return one.regionMatches(true, 0, other + ".", 0, other.length() + 1)
                || other.regionMatches(true, 0, one + ".", 0, one.length() + 1)
                || one.equalsIgnoreCase(other);
    }

    private static Optional<Allocation> fromFile(
            Scheduler scheduler, String variable, Map<String, String> environment) {
        try {
            List<Host> hosts = HostList.read(Path.of(environment.getOrDefault(variable, "")));
            return Optional.of(new Allocation(scheduler, List.of(hosts)));
        } catch (LaunchException e) {
            throw LaunchException.usage(variable + ": " + e.getMessage() + "; outside a batch job, unset " + variable);
        }
    }

    /** Reads {@code hostA 4 hostB 2}. */
    private static List<Host> lsfHosts(String pairs) {
        String[] words = pairs.strip().split("\\s+", -1);
        if (words.length % 2 != 0)
            throw LaunchException.usage("LSB_MCPU_HOSTS=" + pairs + ": expected a count of slots after each host");
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < words.length; i += 2) lines.add(words[i] + " slots=" + words[i + 1]);
        return HostList.parseFile("LSB_MCPU_HOSTS", String.join("\n", lines));
    }
}
