package io.rankwire.launcher.cli;

import io.rankwire.launcher.program.JavaCommand;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code jrun} with no subcommand. */
@Command(
        name = "jrun",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        customSynopsis = {
            "jrun [OPTIONS] [JAVA OPTIONS] (Program.java | CLASS | -jar FILE | -m MODULE) [ARGUMENTS]",
            "       jrun bench [OPTIONS] OPERATION [BENCHMARK OPTIONS]",
            "       jrun status | check | classpath | info | explain | tune | sim | completion     each has --help"
        },
        description = "Runs a Java program as the ranks of one job, on this host or on many.%n",
        footer =
                "%nThe exit status is 0, or that of the rank that failed first; 124 after --timeout;%n125 after a deadlock; 2 for a wrong command line.")
final class RunCommand implements Callable<Integer> {
    @Mixin
    Launch launch = new Launch();

    @Parameters(hidden = true)
    List<String> java = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        return launch.run(() -> JavaCommand.parse(java), OptionalInt.empty());
    }
}
