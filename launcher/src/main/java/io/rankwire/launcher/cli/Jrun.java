package io.rankwire.launcher.cli;

import io.rankwire.launcher.LaunchException;
import io.rankwire.launcher.Library;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** The main class. */
public final class Jrun {
    /** Made on demand, since picocli's reflection over a command is a good part of a launch's time. */
    static final Map<String, Supplier<Object>> SUBCOMMANDS = Map.of(
            "bench",
            ToolCommand.Bench::new,
            "tune",
            ToolCommand.Tune::new,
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

        System.exit(execute(List.of(args)));
    }

    static int execute(List<String> args) {
        Supplier<Object> subcommand = args.isEmpty() ? null : SUBCOMMANDS.get(args.getFirst());
        var command = new CommandLine(subcommand == null ? new RunCommand() : subcommand.get())
                .setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOverwrittenOptionsAllowed(true)
                .setUsageHelpWidth(110)
                .setUsageHelpLongOptionsMaxWidth(30)
                .setParameterExceptionHandler(
                        (e, _) -> report(e.getMessage() + "; see jrun --help", LaunchException.WRONG_COMMAND_LINE))
                .setExecutionExceptionHandler((e, _, _) -> e instanceof LaunchException known
                        ? report(String.valueOf(known.getMessage()), known.status())
                        : report(e.toString(), LaunchException.FAILURE));
        command.getCommandSpec().version("jrun " + Library.version());
        List<String> words = new ArrayList<>(args.subList(subcommand == null ? 0 : 1, args.size()));
        if (!command.getCommandSpec().positionalParameters().isEmpty()) markEndOfOptions(command, words);
        return command.execute(words.toArray(String[]::new));
    }

    /** From the first word that is not one of the command's options, all words are passed on untouched. */
    private static void markEndOfOptions(CommandLine command, List<String> words) {
        int next = 0;
        while (next < words.size() && !words.get(next).equals("--")) {
            String word = words.get(next);
            boolean attached = word.contains("=");
            OptionSpec option =
                    command.getCommandSpec().optionsMap().get(attached ? word.substring(0, word.indexOf('=')) : word);
            if (word.matches("-n\\d+")) {
                words.set(next++, "-n=" + word.substring(2));
            } else if (option == null) {
                words.add(next, "--");
            } else {
                next += attached ? 1 : 1 + option.arity().min();
            }
        }
    }

    private static int report(String message, int status) {
        System.err.println("jrun: " + message);
        return status;
    }
}
