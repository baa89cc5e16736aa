package io.rankwire.launcher.job;

import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.LobbyLink;
import io.rankwire.internal.control.Secrets;
import io.rankwire.launcher.LaunchException;
import io.rankwire.launcher.job.Supervisor.Site;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a job gets further processes. */
public interface Expansion {
    /** For a job that gets none. */
    Expansion NONE = new Expansion() {
        @Override
        public byte[] secret() {
            return Secrets.random();
        }

        @Override
        public @Nullable Site replacement(
                int rank, String host, Set<String> lostHosts, Map<String, Integer> ranksByHost) {
            return null;
        }

        @Override
        public Supervisor spawn(String port, List<List<String>> programs) {
            throw LaunchException.usage("this job cannot spawn");
        }
    };

    /** What the job's ranks know, and so must whoever joins it. */
    byte[] secret();

    /** A link to the lobby of the job that these ranks join, or null if they are a job of their own. */
    default @Nullable LobbyLink joinedLobby(Consumer<Frame> receiver) {
        return null;
    }

    default boolean joins() {
        return false;
    }

    /** An agent for one rank: on its host, or if that is lost on another with room. Null if there is none. */
    @Nullable
    Site replacement(int rank, String host, Set<String> lostHosts, Map<String, Integer> ranksByHost);

    /** Prepares a job that will connect to a port. Throws {@link LaunchException} for a wrong command line. */
    Supervisor spawn(String port, List<List<String>> programs) throws IOException;
}
