package io.rankwire.launcher.agent;

import io.rankwire.internal.control.LaunchedRank;
import io.rankwire.launcher.Caches;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The file from which the {@code jrun} script starts {@link Standbys}. Each word of it ends with a zero byte:
 *
 * <pre>
 * key | for each JVM: number of variables, number of words, NAME=VALUE..., java's words up to the program's class...
 * </pre>
 *
 * It holds neither the program's arguments nor an inherited variable, which may be secret. The script adds today's.
 *
 * @param key the script's hash of the host, the folder and the command up to the program's name
 * @param arguments how many words follow that name
 */
record StartMemo(String key, int arguments, Path file) {
    /** Null unless the script has found the command plain enough. */
    static @Nullable StartMemo ofScript() {
        String[] fields = System.getProperty("jrun.memo", "").split(" ", 3);
        return fields.length < 3 ? null : new StartMemo(fields[0], Integer.parseInt(fields[1]), Path.of(fields[2]));
    }

    /** Lists the commands, as far as the script can start them. */
    void write(List<JvmCommand> commands) {
        List<String> memo = new ArrayList<>(List.of(key));
        for (JvmCommand command : commands) {
            List<String> words = command.standbyWords();
            if (!command.suitsStandby(arguments)) break;
            List<String> variables = new ArrayList<>();
            for (Map.Entry<String, String> variable :
                    command.standbyEnvironment().entrySet()) {
                // A jrun that a standby has started inherits the pending ticket, and the next jrun may not.
                if (variable.getKey().equals(LaunchedRank.TICKET_VARIABLE)
                        || !variable.getValue().equals(System.getenv(variable.getKey())))
                    variables.add(variable.getKey() + "=" + variable.getValue());
            }
            memo.add(Integer.toString(variables.size()));
            memo.add(Integer.toString(words.size() - arguments));
            memo.addAll(variables);
            memo.addAll(words.subList(0, words.size() - arguments));
        }
        try {
            Caches.store(file, (String.join("\0", memo) + "\0").getBytes(Standby.nativeCharset()));
        } catch (IOException readOnlyOrFull) {
            // The next run starts as this one did.
        }
    }
}
