package io.rankwire.launcher.cli;

import io.rankwire.launcher.Library;
import io.rankwire.launcher.program.JavaCommand;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Runs one of the benchmark module's programs as a job. The words after jrun's own options go to the program. */
abstract class ToolCommand implements Callable<Integer> {
    private static final int DEFAULT_RANKS = 2;

    private final String mainClass;

    @Mixin
    Launch launch = new Launch();

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Command(
            name = "jrun bench",
            mixinStandardHelpOptions = true,
            sortOptions = false,
            customSynopsis = "jrun bench [OPTIONS] [-X... | -D...] OPERATION [BENCHMARK OPTIONS]",
            description = {
                "Measures an operation, on 2 ranks by default, as in: jrun bench -n 4 allreduce -b 8 -e 64M",
                "After the operation, -n means iterations. jrun bench allreduce --help lists the benchmark's options.%n"
            })
    static final class Bench extends ToolCommand {
        Bench() {
            super("io.rankwire.bench.Bench");
        }
    }

    @Command(
            name = "jrun tune",
            mixinStandardHelpOptions = true,
            sortOptions = false,
            customSynopsis = "jrun tune [OPTIONS] [-X... | -D...] [TUNING OPTIONS]",
            description = {
                "Times every algorithm on these ranks and writes a file for --tuning, as in: jrun tune -n 16 -o FILE",
                "jrun tune -- --help lists the tuning options.%n"
            })
    static final class Tune extends ToolCommand {
        Tune() {
            super("io.rankwire.bench.tune.Tune");
        }
    }

    private ToolCommand(String mainClass) {
        this.mainClass = mainClass;
    }

    @Override
    public final Integer call() throws IOException, InterruptedException {
        String classPath = Library.installed().toolJars().stream()
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
        List<String> options = words.stream()
                .takeWhile(word -> word.startsWith("-X") || word.startsWith("-D"))
                .toList();
        List<String> arguments = words.subList(options.size(), words.size());
        // A rank has only pipes, so it is told whether a terminal is behind them.
        String terminal = "-Djrun.terminal=" + (Boolean.getBoolean("jrun.terminal") && launch.outputDir == null);
        var command = new JavaCommand(
                Stream.concat(Stream.of(terminal), options.stream()).toList(),
                classPath,
                "",
                JavaCommand.Mode.CLASS,
                mainClass,
                arguments);
        boolean onlyHelp = arguments.contains("--help") || arguments.contains("-h");
        return (onlyHelp ? new Launch() : launch).run(() -> command, OptionalInt.of(onlyHelp ? 1 : DEFAULT_RANKS));
    }
}
