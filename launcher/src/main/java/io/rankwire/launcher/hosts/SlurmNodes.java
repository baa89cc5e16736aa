package io.rankwire.launcher.hosts;

import io.rankwire.launcher.LaunchException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the hosts of a Slurm allocation from its variables. A heterogeneous job has a set of them for each part. */
final class SlurmNodes {
    private static final String NODES = "SLURM_JOB_NODELIST";
    private static final String TASKS = "SLURM_TASKS_PER_NODE";
    private static final String PART = "_HET_GROUP_";
    private static final Pattern RUN = Pattern.compile("([1-9]\\d{0,5})(?:\\(x(\\d{1,5})\\))?");

    private SlurmNodes() {}

    static boolean arePresent(Map<String, String> environment) {
        return environment.containsKey(NODES) || environment.containsKey(NODES + PART + 0);
    }

    static List<List<Host>> parts(Map<String, String> environment) {
        List<List<Host>> parts = new ArrayList<>();
        while (environment.containsKey(NODES + PART + parts.size())) parts.add(hosts(environment, PART + parts.size()));
        return parts.isEmpty() ? List.of(hosts(environment, "")) : parts;
    }

    /** Each with as many slots as Slurm gave it tasks, which it writes as {@code 2(x3),1}. */
    private static List<Host> hosts(Map<String, String> environment, String suffix) {
        String nodes = environment.getOrDefault(NODES + suffix, "");
        String tasks = environment.getOrDefault(
                TASKS + suffix, environment.getOrDefault("SLURM_JOB_CPUS_PER_NODE" + suffix, ""));
        try {
            List<String> names = new ArrayList<>();
            for (String pattern : HostPattern.items(nodes)) names.addAll(HostPattern.expand(pattern));
            List<Host> hosts = new ArrayList<>();
            for (String item : tasks.split(",", -1)) {
                Matcher run = RUN.matcher(item);
                if (!run.matches()) throw new IllegalArgumentException("expected counts such as 2(x3),1");
                for (int left = run.group(2) == null ? 1 : Integer.parseInt(run.group(2)); left > 0; left--) {
                    if (hosts.size() == names.size()) throw new IllegalArgumentException("more counts than nodes");
                    hosts.add(Host.of(names.get(hosts.size()), Integer.parseInt(run.group(1))));
                }
            }
            if (hosts.isEmpty()) throw new IllegalArgumentException("no node has a task");
            return hosts;
        } catch (IllegalArgumentException e) {
            throw LaunchException.usage(
                    NODES + suffix + "=" + nodes + " with " + TASKS + suffix + "=" + tasks + ": " + e.getMessage());
        }
    }
}
