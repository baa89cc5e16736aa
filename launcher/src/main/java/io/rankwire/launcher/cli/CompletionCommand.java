package io.rankwire.launcher.cli;

import java.util.TreeMap;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Prints the script with which a shell completes {@code jrun}'s subcommands and options. */
@Command(
        name = "jrun completion",
        mixinStandardHelpOptions = true,
        description = "Prints a completion script for bash: source <(jrun completion)")
final class CompletionCommand implements Runnable {
    @Override
    public void run() {
        var jrun = new CommandLine(new RunCommand());
        new TreeMap<>(Jrun.SUBCOMMANDS)
                .forEach((name, command) ->
                        jrun.addSubcommand(name, new CommandLine(command.get()).setCommandName(name)));
        System.out.print(AutoComplete.bash("jrun", jrun));
    }
}
