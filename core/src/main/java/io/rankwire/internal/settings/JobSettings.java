package io.rankwire.internal.settings;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** How a process finds its job. */
public final class JobSettings {
    public static final Setting<String> HOST_NAME = new Setting<>(
            "HOST_NAME",
            "",
            text -> text,
            "The name of this rank's host. Ranks with different names never share memory.");

    public static final Setting<Boolean> VERBOSE =
            new Setting<>("VERBOSE", "false", Values::flag, "Prints the lanes that the job chose.");

    public static final Setting<Integer> HOST_CORES = new Setting<>(
            "HOST_CORES", "", Values::natural, "The cores that this host's ranks share in all. `jrun` sets it.");

    public static final Setting<Integer> ATTEMPT = new Setting<>(
            "ATTEMPT",
            "",
            Values::natural,
            "How often `--max-restarts` has started the job again. `jrun` sets it, for the program.");
    public static final Setting<Integer> LOCAL_RANK = new Setting<>(
            "LOCAL_RANK",
            "",
            Values::natural,
            "This rank's place among those of its host. `jrun` sets it, for the program.");

    public static final Setting<Integer> LOCAL_SIZE = new Setting<>(
            "LOCAL_SIZE", "", Values::natural, "The number of ranks on this host. `jrun` sets it, for the program.");

    public static final Setting<Integer> RANK = new Setting<>(
            "RANK", "", Values::natural, "This process's rank. By default, Kubernetes' `JOB_COMPLETION_INDEX`.");

    public static final Setting<Integer> SIZE =
            new Setting<>("SIZE", "", Values::natural, "The number of ranks that meet at the coordinator.");

    public static final Setting<Endpoint> COORDINATOR = new Setting<>(
            "COORDINATOR", "", Endpoint::parse, "Where rank 0 listens for the other ranks, as `host:port`.");

    public static final Setting<String> SECRET = new Setting<>(
            "SECRET",
            "",
            text -> text,
            "At least 16 characters that all ranks of a coordinator, and nobody else, know.");

    public static final Setting<Path> SECRET_FILE =
            new Setting<>("SECRET_FILE", "", Path::of, "A file that holds the secret.");

    public static final Setting<PortRange> PORT_RANGE = new Setting<>(
            "PORT_RANGE", "0", PortRange::parse, "The ports that a rank may listen on, such as `7000-7099`; 0 is any.");

    public static final Setting<String> ADVERTISED_ADDRESS = new Setting<>(
            "ADVERTISED_ADDRESS",
            "",
            text -> text,
            "The address at which other hosts reach this one. By default they try those of all its interfaces.");

    public static final Setting<Duration> JOIN_TIMEOUT = new Setting<>(
            "JOIN_TIMEOUT",
            "5m",
            Values::duration,
            "How long ranks that `jrun` did not start wait for each other, or to be taken in.");
    public static final Setting<Duration> TOKEN_LIFETIME = new Setting<>(
            "TOKEN_LIFETIME",
            "1h",
            Values::duration,
            "How long a token from `newJoinToken()` waits for its first rank.");

    public static final Setting<Duration> HOST_TIMEOUT = new Setting<>(
            "HOST_TIMEOUT", "30s", Values::duration, "How long a host may be cut off before the others give it up.");

    public static final Setting<Duration> STALL_WARNING = new Setting<>(
            "STALL_WARNING",
            "90s",
            Values::duration,
            "How long a rank may wait before a warning shows where all ranks are.");

    public static final Setting<Boolean> JMX =
            new Setting<>("JMX", "false", Values::flag, "Shows each rank's traffic counters in JMX.");

    public static final Setting<Boolean> STRICT = new Setting<>(
            "STRICT",
            "false",
            Values::flag,
            "For tests: each send waits for its receive, and `close()` throws if a message or a request was left behind.");

    /** Whether {@code jrun} wants a timeline, and totals. */
    public static final Setting<Boolean> SEND_TRACE = new Setting<>("SEND_TRACE", "false", Values::flag, "");

    public static final Setting<Boolean> SEND_TOTALS = new Setting<>("SEND_TOTALS", "false", Values::flag, "");

    /** The port of the ranks that have spawned this job. */
    public static final Setting<String> PARENT = new Setting<>("PARENT", "", text -> text, "");

    /** How a rank reaches the {@code jrun} agent that started it. */
    public static final Setting<String> AGENT = new Setting<>("AGENT", "", text -> text, "");

    static final List<Setting<?>> ALL = List.of(
            HOST_NAME,
            VERBOSE,
            HOST_CORES,
            ATTEMPT,
            LOCAL_RANK,
            LOCAL_SIZE,
            RANK,
            SIZE,
            COORDINATOR,
            SECRET,
            SECRET_FILE,
            PORT_RANGE,
            ADVERTISED_ADDRESS,
            JOIN_TIMEOUT,
            TOKEN_LIFETIME,
            HOST_TIMEOUT,
            STALL_WARNING,
            JMX,
            STRICT,
            SEND_TRACE,
            SEND_TOTALS,
            PARENT,
            AGENT);

    private JobSettings() {}
}
