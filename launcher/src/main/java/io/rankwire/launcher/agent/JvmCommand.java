package io.rankwire.launcher.agent;

import io.rankwire.internal.control.Cue;
import io.rankwire.internal.control.LaunchedRank;
import io.rankwire.internal.control.RankMain;
import io.rankwire.internal.hosting.SharedJvm;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What starts one JVM, and the form that this takes for a {@link Standby}.
 *
 * @param cue the word of it that differs in each run: the ticket, or the file of a shared JVM's orders
 */
record JvmCommand(ProcessBuilder builder, String cue) {
    /** The words after {@code java}. */
    List<String> standbyWords() {
        List<String> words = new ArrayList<>(builder.command());
        words.removeFirst();
        int file = words.indexOf(cue);
        if (file >= 0) words.set(file, Cue.PENDING);
        return words;
    }

    Map<String, String> standbyEnvironment() {
        Map<String, String> environment = new HashMap<>(builder.environment());
        environment.put(LaunchedRank.TICKET_VARIABLE, Cue.PENDING);
        return environment;
    }

    /** Whether it is a plain {@code java} that waits for a cue, and ends with the program's class and so many arguments. */
    boolean suitsStandby(int arguments) {
        List<String> command = builder.command();
        int program = command.size() - arguments - 1;
        return command.getFirst().endsWith("/java")
                && program > 2
                && (command.get(program - 1).equals(RankMain.class.getName())
                        || command.get(program - 2).equals(SharedJvm.class.getName()))
                && builder.environment().keySet().containsAll(System.getenv().keySet());
    }
}
