package io.rankwire.launcher.agent;

import io.rankwire.launcher.Tools;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * A small shell that outlives the agent, to clean up after it, even after {@code kill -9}.
 *
 * <p>When its input ends it asks the remaining ranks to stop, kills their process groups after the grace time, and
 * removes the scratch folder.
 */
final class Reaper {
    private static final String SCRIPT = """
            trap '' HUP INT QUIT TERM TSTP USR1 USR2
            tenths=$1 scratch=$2 ranks=' '
            while read -r verb pid; do
              case $verb in
                watch) ranks="$ranks$pid " ;;
                ended) kill -s KILL -- "-$pid"; ranks="${ranks%% $pid *} ${ranks#* $pid }" ;;
                USR1 | USR2) for pid in $ranks; do kill -s "$verb" "$pid"; done ;;
                STOP | CONT) for pid in $ranks; do kill -s "$verb" -- "-$pid" || kill -s "$verb" "$pid"; done ;;
              esac
            done
            for pid in $ranks; do kill -s TERM "$pid"; kill -s CONT "$pid"; done
            for pid in $ranks; do
              while [ "$tenths" -gt 0 ] && kill -s 0 "$pid"; do sleep 0.1; tenths=$((tenths - 1)); done
            done
            for pid in $ranks; do kill -s KILL -- "-$pid" || kill -s KILL "$pid"; done
            rm -rf -- "$scratch"
            """;

    private final Process shell;

    Reaper(Path scratch, Duration grace) throws IOException {
        List<String> command =
                List.of("sh", "-c", SCRIPT, "jrun-reaper", Long.toString(grace.toMillis() / 100), scratch.toString());
        shell = new ProcessBuilder(Tools.inOwnSession(command))
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
    }

    void watch(long pid) {
        tell("watch " + pid);
    }

    /** Kills what a rank has left in its process group, and forgets it before its id can be used again. */
    void ended(long pid) {
        tell("ended " + pid);
    }

    /** Java can send only TERM and KILL. STOP and CONT also reach the ranks' children. */
    void signal(String name) {
        tell(name);
    }

    /** Cleans up now, and waits until that is done. */
    void finish() {
        try {
            shell.getOutputStream().close();
            shell.waitFor();
        } catch (IOException e) {
            System.err.println("jrun: could not clean up: " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void tell(String line) {
        try {
            OutputStream input = shell.getOutputStream();
            input.write((line + "\n").getBytes(StandardCharsets.US_ASCII));
            input.flush();
        } catch (IOException gone) {
            // Someone killed the reaper. The agent still ends its ranks itself.
        }
    }
}
