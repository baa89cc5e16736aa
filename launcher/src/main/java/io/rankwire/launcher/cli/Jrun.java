package io.rankwire.launcher.cli;

import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.Secrets;
import io.rankwire.launcher.LaunchException;
import io.rankwire.launcher.TaskLimit;
import io.rankwire.launcher.agent.Standbys;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The main class. */
public final class Jrun {
    /** Made on demand, since picocli's reflection over a command is a good part of a launch's time. */
    static final Map<String, Supplier<Object>> SUBCOMMANDS = Map.of(
            "bench",
            ToolCommand.Bench::new,
            "tune",
            ToolCommand.Tune::new,
            "check",
            CheckCommand::new,
            "classpath",
            ClasspathCommand::new,
            "completion",
            CompletionCommand::new,
            "explain",
            ExplainCommand::new,
            "sim",
            SimCommand::new,
            "status",
            StatusCommand::new,
            "info",
            InfoCommand::new);

    private Jrun() {}

    public static void main(String[] args) {
        TaskLimit.haltWhenReached();
        Daemons.start("jrun-prepare", Jrun::prepareJdk);
        int status = execute(List.of(args));
        Standbys.ofScript().dismiss();
        System.exit(status);
    }

    /** What the JDK does before its first process, socket and handshake. Another core can do that meanwhile. */
    private static void prepareJdk() {
        System.getLogger(ProcessBuilder.class.getName()).isLoggable(Level.DEBUG);
        ProcessHandle.current();
        Standbys.ofScript();
        InetAddress.getLoopbackAddress();
        Secrets.sha256().digest(Secrets.random());
    }

    static int execute(List<String> args) {
        Supplier<Object> subcommand = args.isEmpty() ? null : SUBCOMMANDS.get(args.getFirst());
        if (subcommand != null) return PicocliRun.execute(subcommand.get(), args.subList(1, args.size()));
        RunCommand plain = PlainRun.parse(args);
        if (plain == null) return PicocliRun.execute(new RunCommand(), args);
        try {
            return plain.call();
        } catch (IOException | InterruptedException | RuntimeException e) {
            return report(e);
        }
    }

    /** Returns the exit status. */
    static int report(Exception failure) {
        System.err.println("jrun: "
                + (failure instanceof LaunchException ? failure.getMessage() : TaskLimit.explain(failure.toString())));
        return failure instanceof LaunchException known ? known.status() : LaunchException.FAILURE;
    }
}
