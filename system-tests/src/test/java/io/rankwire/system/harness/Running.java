package io.rankwire.system.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** A started command. Every wait is bounded, and closing it kills whatever is left of it. */
public final class Running implements AutoCloseable {
    private static final Duration LIMIT = Duration.ofSeconds(100);

    private final Process process;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final List<Thread> readers;

    Running(Process process) {
        this.process = process;
        readers = List.of(collect(process.getInputStream(), out), collect(process.getErrorStream(), err));
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    public String out() {
        return out.toString(UTF_8);
    }

    public String err() {
        return err.toString(UTF_8);
    }

    /** Waits until standard output has matched {@code regex} this many times. */
    public Running awaitOut(String regex, int times) {
        await(
                "output " + regex,
                LIMIT,
                () -> Pattern.compile(regex).matcher(out()).results().count() >= times);
        return this;
    }

    public Running awaitErr(String text) {
        await("message " + text, LIMIT, () -> err().contains(text));
        return this;
    }

    public Running input(String text) {
        try {
            process.getOutputStream().write(text.getBytes(UTF_8));
            process.getOutputStream().flush();
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends a signal, named as in {@code TERM}, to the command's own process. */
    public Running signal(String name) {
        signal(name, process.pid());
        return this;
    }

    /** Sends a signal to a process that this test started. */
    public static void signal(String name, long pid) {
        Command.of("sh", "-c", "kill -s " + name + " " + pid).run().succeeded();
    }

    /** Ends the command's input, and waits for it and its output to end. */
    public Result finish() {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        await("the end", LIMIT, () -> !process.isAlive() && readers.stream().noneMatch(Thread::isAlive));
        return new Result(process.exitValue(), out(), err());
    }

    public void await(String what, Duration limit, BooleanSupplier condition) {
        long startNs = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - startNs > limit.toNanos()) {
                throw new AssertionError("waited " + limit + " for " + what + "\nout: " + out() + "\nerr: " + err());
            }
            LockSupport.parkNanos(10_000_000);
        }
    }

    @Override
    public void close() {
        if (!process.isAlive()) return;
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    private static Thread collect(InputStream in, ByteArrayOutputStream target) {
        return Thread.ofPlatform().daemon().start(() -> {
            try (in) {
                in.transferTo(target);
            } catch (IOException killed) {
                // What was read is all there is.
            }
        });
    }
}
