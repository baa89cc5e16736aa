package io.rankwire.launcher.hosts;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Asks Slurm which GPUs a job has on each node. An agent's step has to name them: it would otherwise inherit the job's
 * request, and be refused the total of {@code --gpus}, or get one task's share of {@code --gpus-per-task}.
 */
public final class SlurmGpus {
    private static final long ANSWER_SECONDS = 30;
    private static final Pattern NODES = Pattern.compile("(?m)^\\s+Nodes=(\\S+) .* GRES=(\\S+)");
    private static final Pattern RESOURCE = Pattern.compile("[^,]+:\\d+\\w?");

    private static @Nullable Map<String, String> known;

    private SlurmGpus() {}

    /** A value for {@code --gres}, or an empty one if the job has no GPUs there or Slurm does not say. */
    public static synchronized String on(Host host, Map<String, String> environment) {
        if (known == null) {
            boolean hasGpus = environment.keySet().stream().anyMatch(name -> name.matches("SLURM_.*GPU.*"));
            known = hasGpus ? parse(describe(environment.getOrDefault("SLURM_JOB_ID", ""))) : Map.of();
        }
        return known.getOrDefault(host.name().toLowerCase(Locale.ROOT), "");
    }

    /** Reads lines such as {@code Nodes=n[1-2] CPU_IDs=0-1 Mem=0 GRES=gpu:a100:2(IDX:0,3)}. */
    static Map<String, String> parse(String details) {
        Map<String, String> resources = new HashMap<>();
        for (Matcher line = NODES.matcher(details); line.find(); ) {
            String counted = line.group(2).replaceAll("\\(CNT(:[^)]*)\\)", "$1").replaceAll("\\([^)]*\\)", "");
            String gres =
                    RESOURCE.matcher(counted).results().map(MatchResult::group).collect(Collectors.joining(","));
            for (String pattern : HostPattern.items(line.group(1))) {
                for (String node : HostPattern.expand(pattern))
                    resources.putIfAbsent(node.toLowerCase(Locale.ROOT), gres);
            }
        }
        return resources;
    }

    private static String describe(String job) {
        try {
            Process scontrol = new ProcessBuilder(List.of("scontrol", "--details", "show", "job", job))
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            var _ = scontrol.onExit()
                    .orTimeout(ANSWER_SECONDS, TimeUnit.SECONDS)
                    .exceptionally(_ -> scontrol.destroyForcibly());
            return scontrol.inputReader().readAllAsString();
        } catch (IOException absent) {
            return ""; // If the step then cannot be had, srun says so.
        }
    }
}
