package io.rankwire.launcher.cli;

import io.rankwire.launcher.LaunchException;
import io.rankwire.launcher.Library;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Reads any command line, and runs its command. */
final class PicocliRun {
    private PicocliRun() {}

    static int execute(Object command, List<String> words) {
        CommandLine parser = parserOf(command);
        return parser.execute(prepare(parser, words));
    }

    static CommandLine parserOf(Object command) {
        var parser = new CommandLine(command)
                .setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOverwrittenOptionsAllowed(true)
                .setUsageHelpWidth(110)
                .setUsageHelpLongOptionsMaxWidth(30)
                .setParameterExceptionHandler(
                        (e, _) -> Jrun.report(LaunchException.usage(e.getMessage() + "; see jrun --help")))
                .setExecutionExceptionHandler((e, _, _) -> Jrun.report(e));
        parser.getCommandSpec().version("jrun " + Library.version());
        return parser;
    }

    static String[] prepare(CommandLine parser, List<String> given) {
        List<String> words = new ArrayList<>(given);
        if (!parser.getCommandSpec().positionalParameters().isEmpty()) markEndOfOptions(parser, words);
        return words.toArray(String[]::new);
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
}
