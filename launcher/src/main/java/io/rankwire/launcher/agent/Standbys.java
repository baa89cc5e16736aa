package io.rankwire.launcher.agent;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Overlaps the launcher's start with the ranks'. Any thread may call it.
 *
 * <p>Only the launcher can work out a rank's command, and its own JVM takes as long to boot as a rank's. So it leaves the commands
 * in a {@link StartMemo}. When the same program is run again, the {@code jrun} script starts them beside the launcher, and they wait
 * for their {@link io.rankwire.internal.control.Cue}. The memo is only a guess: a standby is adopted if it runs exactly what the agent
 * would start now, and is killed otherwise.
 */
public final class Standbys {
    /** The script forks each one before it starts the launcher. */
    private static final int MOST = 16;

    private static final Standbys OF_SCRIPT = new Standbys();

    private final Deque<Standby> waiting = new ArrayDeque<>();
    private final List<JvmCommand> wanted = new ArrayList<>();
    private final int room = Math.min(MOST, Runtime.getRuntime().availableProcessors());
    private @Nullable StartMemo memo = Standby.isSupported() ? StartMemo.ofScript() : null;
    private boolean missed;

    private Standbys() {
        for (String entry : System.getProperty("jrun.standby", "").split(" ", -1)) {
            Standby standby = entry.isEmpty() ? null : Standby.of(entry);
            if (standby != null) waiting.add(standby);
        }
    }

    public static Standbys ofScript() {
        return OF_SCRIPT;
    }

    /** The process for the job's next JVM, from that of rank 0 on, or null if it has to be started. */
    synchronized @Nullable Process adopt(JvmCommand command) {
        if (memo == null || wanted.size() == room) return null;
        wanted.add(command);
        Standby standby = waiting.peek();
        if (standby != null && standby.runs(command.standbyWords(), command.standbyEnvironment())) {
            waiting.remove().cue(command.cue());
            return standby;
        }
        missed = true;
        killWaiting();
        return null;
    }

    /** Call it once all JVMs are started. It corrects the memo if need be. Restarts and replacements get no standby. */
    synchronized void settle() {
        if (memo != null && (missed || !waiting.isEmpty())) memo.write(wanted);
        dismiss();
    }

    /** For a job that takes none, or no more. */
    public synchronized void dismiss() {
        memo = null;
        killWaiting();
    }

    private void killWaiting() {
        while (!waiting.isEmpty()) waiting.remove().destroy();
    }
}
