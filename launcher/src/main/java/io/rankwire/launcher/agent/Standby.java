package io.rankwire.launcher.agent;

import io.rankwire.internal.control.Daemons;
import java.io.DataOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A JVM that the {@code jrun} script started before it became the launcher, and so a child of this process. */
final class Standby extends Process {
    /** The shell sets these anew for each command. */
    private static final List<String> SHELLS_OWN = List.of("_", "SHLVL");

    private static final String DESCRIPTORS = "/proc/self/fd/";
    private static final int PATIENCE_MS = 1000;

    /** The JDK has no public way to the exit status of a child that it has not started. */
    private static final @Nullable Method REAP = findReap();

    private final ProcessHandle handle;
    private final CompletableFuture<?> exit;
    private final String cuePipe;
    private final InputStream output;
    private final InputStream errors;

    private Standby(ProcessHandle handle, CompletableFuture<?> exit, String[] fields) throws IOException {
        this.handle = handle;
        this.exit = exit;
        cuePipe = DESCRIPTORS + fields[1];
        output = new FileInputStream(DESCRIPTORS + fields[2]);
        errors = new FileInputStream(DESCRIPTORS + fields[3]);
    }

    /** Whether this JVM can adopt one at all. */
    static boolean isSupported() {
        return REAP != null;
    }

    /**
     * Null if it has ended.
     *
     * @param entry its process id, and this process's descriptors for its cue, output and errors, with commas between
     */
    static @Nullable Standby of(String entry) {
        String[] fields = entry.split(",", -1);
        ProcessHandle handle = ProcessHandle.of(Long.parseLong(fields[0])).orElse(null);
        if (REAP == null || handle == null) return null;
        if (!ProcessHandle.current().equals(handle.parent().orElse(null))) return null;
        try {
            return new Standby(handle, (CompletableFuture<?>) REAP.invoke(null, handle.pid(), true), fields);
        } catch (IOException | ReflectiveOperationException e) {
            handle.destroyForcibly();
            return null;
        }
    }

    /** Whether it has these options and arguments and this environment, by the kernel's account. */
    boolean runs(List<String> words, Map<String, String> environment) {
        try {
            List<String> command = read("cmdline");
            List<String> variables = read("environ");
            // On a busy host it may still be the script's shell, or in the middle of becoming java.
            for (int ms = 0; command.isEmpty() || !command.getFirst().endsWith("/java") || variables.isEmpty(); ms++) {
                if (ms == PATIENCE_MS || !isAlive() || !Daemons.sleep(1)) return false;
                command = read("cmdline");
                variables = read("environ");
            }
            if (!command.subList(1, command.size()).equals(words)) return false;
            Map<String, String> wanted = new HashMap<>(environment);
            Map<String, String> found = new HashMap<>();
            for (String variable : variables) {
                int equals = variable.indexOf('=');
                if (equals > 0) found.put(variable.substring(0, equals), variable.substring(equals + 1));
            }
            wanted.keySet().removeAll(SHELLS_OWN);
            found.keySet().removeAll(SHELLS_OWN);
            return found.equals(wanted);
        } catch (IOException ended) {
            return false;
        }
    }

    /** Lets it go on to the program. */
    void cue(String word) {
        try (var pipe = new DataOutputStream(new FileOutputStream(cuePipe))) {
            pipe.writeUTF(word);
        } catch (IOException ended) {
            destroy(); // Its exit is reported as any rank's.
        }
    }

    /** Rank 0 has inherited its input, and the others have none. */
    @Override
    public OutputStream getOutputStream() {
        return OutputStream.nullOutputStream();
    }

    @Override
    public InputStream getInputStream() {
        return output;
    }

    @Override
    public InputStream getErrorStream() {
        return errors;
    }

    @Override
    public int waitFor() {
        return (Integer) exit.join();
    }

    @Override
    public int exitValue() {
        if (isAlive()) throw new IllegalThreadStateException("the process has not ended");
        return waitFor();
    }

    @Override
    public boolean isAlive() {
        return !exit.isDone();
    }

    /** Kills it. */
    @Override
    public void destroy() {
        handle.destroyForcibly();
    }

    @Override
    public ProcessHandle toHandle() {
        return handle;
    }

    private List<String> read(String file) throws IOException {
        try (var in = new FileInputStream("/proc/" + handle.pid() + "/" + file)) {
            var words = List.of(new String(in.readAllBytes(), nativeCharset()).split("\0", -1));
            return words.subList(0, words.size() - 1);
        }
    }

    /** That of command lines and variables. */
    static Charset nativeCharset() {
        return Charset.forName(System.getProperty("native.encoding"));
    }

    private static @Nullable Method findReap() {
        try {
            Method method = Class.forName("java.lang.ProcessHandleImpl")
                    .getDeclaredMethod("completion", long.class, boolean.class);
            method.setAccessible(true);
            return method;
        } catch (ReflectiveOperationException | InaccessibleObjectException notOpenedByTheScript) {
            return null;
        }
    }
}
