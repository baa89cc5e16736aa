package io.rankwire.internal.control;

import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;

/**
 * The one word that a standby JVM lacks: its ticket, or the file of its ranks' orders.
 *
 * <p>The {@code jrun} script starts such a JVM beside the launcher's, before there is a job. It runs nothing of the program until the
 * launcher has found it to be what the job needs, and has written the word to its descriptor 202, which is far above those that commands commonly use.
 */
public final class Cue {
    /** Stands for the word. A process that inherits it takes it for the ticket of some other process. */
    public static final String PENDING = "0,0,0,false,,0,0";

    private Cue() {}

    /** Returns {@code word}, or waits for it if it is pending. The JVM ends in silence if the launcher does so first. */
    public static String resolve(String word) {
        if (!word.equals(PENDING)) return word;
        LaunchedRank.leadProcessGroup();
        Secrets.sha256().digest(Secrets.random()); // Loads what the handshake needs.
        try (var pipe = new DataInputStream(new FileInputStream("/proc/self/fd/202"))) {
            return pipe.readUTF();
        } catch (IOException launcherHasGone) {
            Runtime.getRuntime().halt(1);
            throw new AssertionError(launcherHasGone);
        }
    }
}
