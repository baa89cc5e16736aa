package io.rankwire.launcher.hosts;

import io.rankwire.launcher.LaunchException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The hosts of the Slurm allocation that {@code jrun} runs in. */
public final class SlurmAllocation {
    private static final String NODES = "SLURM_JOB_NODELIST";
    private static final String TASKS = "SLURM_TASKS_PER_NODE";
    private static final Pattern RUN = Pattern.compile("([1-9]\\d{0,5})(?:\\(x(\\d{1,5})\\))?");

    private SlurmAllocation() {}

    public static boolean isPresent(Map<String, String> environment) {
        return environment.containsKey("SLURM_JOB_ID") && environment.containsKey(NODES);
    }

    /** Each with as many slots as Slurm gave it tasks, which it writes as {@code 2(x3),1}. */
    public static List<Host> hosts(Map<String, String> environment) {
        String nodes = environment.getOrDefault(NODES, "");
        String tasks = environment.getOrDefault(TASKS, environment.getOrDefault("SLURM_JOB_CPUS_PER_NODE", ""));
        try {
            List<String> names = new ArrayList<>();
            for (String pattern : HostPattern.items(nodes)) names.addAll(HostPattern.expand(pattern));
            List<Host> hosts = new ArrayList<>();
            for (String item : tasks.split(",", -1)) {
                Matcher run = RUN.matcher(item);
                if (!run.matches()) throw new IllegalArgumentException("expected counts such as 2(x3),1");
                for (int left = run.group(2) == null ? 1 : Integer.parseInt(run.group(2)); left > 0; left--) {
                    if (hosts.size() == names.size()) throw new IllegalArgumentException("more counts than nodes");
                    hosts.add(
                            new Host(names.get(hosts.size()), Integer.parseInt(run.group(1)), Integer.MAX_VALUE, true));
                }
            }
            if (hosts.isEmpty()) throw new IllegalArgumentException("no node has a task");
            return hosts;
        } catch (IllegalArgumentException e) {
            throw LaunchException.usage(NODES + "=" + nodes + " with " + TASKS + "=" + tasks + ": " + e.getMessage());
        }
    }
}
