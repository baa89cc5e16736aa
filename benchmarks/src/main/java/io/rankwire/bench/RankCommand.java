package io.rankwire.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.Rankwire;
import io.rankwire.internal.settings.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/** A command line that all ranks of a job carry out, while rank 0 alone prints. */
@SuppressWarnings("NullAway.Init") // execute() sets the fields.
public abstract class RankCommand implements Callable<Integer> {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    @SuppressWarnings("UnusedVariable")
    private boolean help;

    private Communicator world;
    private CommandLine commandLine;
    private PrintStream out;
    private PrintStream err;

    /** Returns the exit status. */
    protected abstract int run(Communicator world) throws IOException;

    protected final void runInJob(String... args) {
        int status;
        try (Job job = Rankwire.join()) {
            status = execute(job.world(), System.out, System.err, args);
            if (job.world().rank() != 0) return; // A failing exit here could end rank 0 before it has spoken.
        }
        System.exit(status);
    }

    /** All ranks call it. Returns the exit status. */
    public final int execute(Communicator world, PrintStream output, PrintStream errors, String... args) {
        this.world = world;
        out = world.rank() == 0 ? output : silence();
        err = world.rank() == 0 ? errors : silence();
        commandLine = new CommandLine(this)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .registerConverter(Operation.class, converter(Operation::named))
                .registerConverter(Element.class, converter(Element::named))
                .registerConverter(long.class, converter(Values::bytes))
                .registerConverter(Long.class, converter(Values::bytes))
                .setOut(new PrintWriter(out, true, UTF_8))
                .setErr(new PrintWriter(err, true, UTF_8))
                .setExecutionExceptionHandler((thrown, _, _) -> {
                    world.abort(1, thrown.toString());
                    return 1;
                });
        return commandLine.execute(args);
    }

    @Override
    public final Integer call() throws IOException {
        return run(world);
    }

    protected final PrintStream out() {
        return out;
    }

    protected final PrintStream err() {
        return err;
    }

    protected final void require(boolean holds, String problem) {
        if (!holds) throw usage(problem);
    }

    protected final ParameterException usage(String problem) {
        return new ParameterException(commandLine, problem);
    }

    static PrintStream silence() {
        return new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
    }

    private static <T> CommandLine.ITypeConverter<T> converter(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException("'" + text + "': " + e.getMessage());
            }
        };
    }
}
