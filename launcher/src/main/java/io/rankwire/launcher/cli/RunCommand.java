package io.rankwire.launcher.cli;

import io.rankwire.launcher.LaunchException;
import io.rankwire.launcher.program.App;
import io.rankwire.launcher.program.JavaCommand;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code jrun} with no subcommand. */
@Command(
        name = "jrun",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        customSynopsis = {
            "jrun [OPTIONS] [JAVA OPTIONS] (Program.java | CLASS | -jar FILE | -m MODULE) [ARGUMENTS]",
            "       jrun [OPTIONS] --app FILE",
            "       jrun bench [OPTIONS] OPERATION [BENCHMARK OPTIONS]",
            "       jrun status | check | classpath | info | explain | tune | sim | completion     each has --help"
        },
        description = "Runs a Java program as the ranks of one job, on this host or on many.%n",
        footer =
                "%nThe exit status is 0, or that of the rank that failed first; 124 after --timeout;%n125 after a deadlock; 2 for a wrong command line.")
final class RunCommand implements Callable<Integer> {
    @Mixin
    Launch launch = new Launch();

    @Option(
            names = "--app",
            paramLabel = "FILE",
            description = "Runs several programs as one job. Each line is: -n N [-x ...] [-H ...] java's arguments.")
    @Nullable
    String app;

    @Parameters(hidden = true)
    List<String> java = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (app == null) return launch.run(this::onlyProgram, OptionalInt.empty());
        if (!java.isEmpty())
            throw LaunchException.usage("--app names the programs, so nothing may follow it but jrun's options");
        return launch.run(App.read(app));
    }

    private JavaCommand onlyProgram() {
        JavaCommand command = JavaCommand.parse(java);
        List<String> arguments = command.arguments();
        for (int i = 1; i < arguments.size(); i++) {
            if (!arguments.get(i - 1).equals(":") || !arguments.get(i).matches("--?np?\\d*")) continue;
            System.err.println("jrun: warning: ': " + arguments.get(i) + "' goes to " + command.target()
                    + " as arguments; to run several programs in one job, use --app FILE");
            break;
        }
        return command;
    }
}
