package io.rankwire.launcher.cli;

import io.rankwire.launcher.LaunchException;
import io.rankwire.launcher.agent.Binding;
import io.rankwire.launcher.agent.Binding.Level;
import io.rankwire.launcher.agent.Order;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Option;

/** The option that has ranks share JVMs, and what it rules out. */
final class SharingOptions {
    @Option(
            names = "--ranks-per-jvm",
            paramLabel = "N|numa|host",
            description =
                    "Runs this many ranks in each JVM, or those of a NUMA node or host. Much quicker, but they share a"
                            + " heap, system properties and a crash. By default 1.")
    String given = "1";

    /** The most ranks in a JVM, or {@link Order#BY_NUMA_NODE}. */
    int ranksPerJvm() {
        return switch (given.toLowerCase(Locale.ROOT)) {
            case "host" -> Integer.MAX_VALUE;
            case "numa" -> Order.BY_NUMA_NODE;
            default -> {
                if (!given.matches("[1-9]\\d{0,8}")) throw refusal("expected a number above 0, numa or host");
                yield Integer.parseInt(given);
            }
        };
    }

    /** Ranks belong to a NUMA node only if they are pinned to it. */
    Binding binding(Binding chosen) {
        if (ranksPerJvm() != Order.BY_NUMA_NODE || chosen.bindTo() != Level.NONE) return chosen;
        return new Binding(Level.NUMA, chosen.spreadOver(), chosen.coresPerRank());
    }

    void check(boolean modular, boolean simulated) {
        if (ranksPerJvm() == 1) return;
        if (modular)
            throw refusal("each rank gets a class loader of its own over the class path; use -cp in place of -m");
        if (simulated) throw refusal("a simulated job has all its ranks in one JVM already");
    }

    /** Takes the ranks of one host, in order. */
    void checkJvmOptions(List<Order.Rank> ranks) {
        int most = ranksPerJvm() == Order.BY_NUMA_NODE ? ranks.size() : ranksPerJvm();
        for (int i = 0; i < ranks.size(); i++) {
            if (i % most == 0
                    || ranks.get(i - 1).start().first() != ranks.get(i).start().first()) continue;
            Order.Rank first = ranks.get(i - 1);
            if (first.jvmOptions().equals(ranks.get(i).jvmOptions())) continue;
            throw refusal(
                    "ranks " + first.rank() + " and " + ranks.get(i).rank()
                            + " would share a JVM, but --jvm-option, --debug or {rank} gives them different JVM options;"
                            + " give the option to all of them, as -agentlib:jdwp for a debugger, or leave out --ranks-per-jvm");
        }
    }

    private LaunchException refusal(String reason) {
        return LaunchException.usage("--ranks-per-jvm " + given + ": " + reason);
    }
}
