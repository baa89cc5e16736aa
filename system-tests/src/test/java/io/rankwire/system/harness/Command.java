package io.rankwire.system.harness;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A command to run as a user would: {@code Command.jrun("-n", "4").program(Probe.class, "hello").run()}. */
public final class Command {
    public static final Path CHECKOUT =
            Path.of(System.getProperty("checkout", "..")).toAbsolutePath().normalize();
    public static final String JRUN = CHECKOUT.resolve("jrun").toString();
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    public static final String TEST_CLASSES =
            CHECKOUT.resolve("system-tests/target/test-classes").toString();

    private static String library;

    private final List<String> words = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private Path directory = CHECKOUT;

    private Command() {}

    public static Command of(String... words) {
        return new Command().args(words);
    }

    public static Command jrun(String... options) {
        return of(JRUN).args(options);
    }

    /** What {@code jrun classpath} prints. */
    public static synchronized String library() {
        if (library == null) library = jrun("classpath").run().succeeded().out().strip();
        return library;
    }

    public Command args(String... more) {
        words.addAll(List.of(more));
        return this;
    }

    /** Ends a {@code jrun} command line with a class of this module. */
    public Command program(Class<?> main, String... arguments) {
        return args("-cp", TEST_CLASSES, main.getName()).args(arguments);
    }

    /** Ends another launcher's command line, or an empty one, with a plain {@code java} and a class of this module. */
    public Command java(Class<?> main, String... arguments) {
        String classPath = library() + File.pathSeparator + TEST_CLASSES;
        return args(JAVA, "--enable-native-access=ALL-UNNAMED", "-XX:-UsePerfData", "-cp", classPath, main.getName())
                .args(arguments);
    }

    /** Runs it on node1 of this many test hosts. */
    public Command onHosts(int hosts) {
        return beside("with-hosts", hosts);
    }

    /** Runs it on node1 of a testbed with this many hosts. */
    public Command beside(String testbed, int hosts) {
        words.addAll(0, List.of(CHECKOUT.resolve("testbeds").resolve(testbed).toString(), Integer.toString(hosts)));
        return this;
    }

    /** Runs it beside a one-node Slurm cluster. */
    public Command withSlurm() {
        words.addFirst(CHECKOUT.resolve("testbeds/with-slurm").toString());
        return this;
    }

    /** Runs a shell script in its place, in which {@code "$@"} is the command so far. */
    public Command inScript(String script) {
        words.addAll(0, List.of("bash", "-c", script, "bash"));
        return this;
    }

    public Command env(String name, Object value) {
        environment.put(name, value.toString());
        return this;
    }

    public Command in(Path folder) {
        directory = folder;
        return this;
    }

    public Running start() {
        // A shell ignores INT and QUIT in what it starts in the background, and that would be inherited.
        var builder = new ProcessBuilder("env", "--default-signal").directory(directory.toFile());
        builder.command().addAll(words);
        builder.environment()
                .keySet()
                .removeIf(
                        name -> name.matches(
                                "(RANKWIRE|SLURM|PBS|LSB|PMIX?)_.*|PE_HOSTFILE|OMP_NUM_THREADS|CLASSPATH|_?(JDK_)?JAVA_(TOOL_)?OPTIONS"));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("LC_ALL", "C.UTF-8");
        builder.environment().putAll(environment);
        try {
            return new Running(builder.start());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs it to its end, with no input. */
    public Result run() {
        try (Running running = start()) {
            return running.finish();
        }
    }
}
