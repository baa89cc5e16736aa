package io.rankwire.bench.compare;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The benchmarks of codecs and files. */
@Command(
        name = "benchmarks/data",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        showDefaultValues = true,
        subcommands = {Records.class, Saving.class, Sorting.class})
public final class Data {
    private Data() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Data()).execute(args));
    }
}
