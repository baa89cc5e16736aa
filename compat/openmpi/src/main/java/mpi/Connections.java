package mpi;

import io.rankwire.Bridge;
import io.rankwire.Port;
import io.rankwire.RankFailedException;
import io.rankwire.RankwireException;
import io.rankwire.Span;
import io.rankwire.mpi.internal.Channel;
import io.rankwire.mpi.internal.Collectives;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A rank's ports, its parent, and the programs that it spawns. Thread-safe. */
final class Connections {
    // What a spawned program is told, as system properties.
    private static final String APPLICATION = "io.rankwire.mpi.application";
    private static final String FAMILY = "io.rankwire.mpi.family";

    private static final Duration FOREVER = Duration.ofDays(36_500);

    /** Which of the programs of a {@code spawnMultiple} this rank runs. */
    final int application = Integer.getInteger(APPLICATION, 0);

    final Names names;

    private final Session session;

    /** The same in a job and all that descend from it. */
    private final long family;

    private final Map<String, Port> ports = new ConcurrentHashMap<>();
    private final Intercomm parent = new Intercomm();

    /** All ranks call this together. */
    Connections(Session session) {
        this.session = session;
        long[] chosen = {Long.getLong(FAMILY, ThreadLocalRandom.current().nextLong())};
        session.job.world().bcast(Span.of(chosen), 0);
        family = chosen[0];
        names = new Names(session.job, family);
        // A parent that is written for Rankwire's own API would not take part in the linking.
        if (System.getProperty(FAMILY) != null)
            session.job
                    .parent()
                    .ifPresent(bridge -> parent.open(session.link(bridge), new Errors(), "MPI_COMM_PARENT"));
    }

    Intercomm parent() {
        return parent;
    }

    String openPort() {
        Port port = session.job.openPort();
        ports.put(port.name(), port);
        return port.name();
    }

    void closePort(@Nullable String name) {
        Port port = ports.remove(plain(name));
        if (port == null) throw ErrorClass.PORT.fault("this rank has no open port of that name");
        port.close();
    }

    Channel accept(Channel ranks, @Nullable String name, int root) {
        return meet(ranks, root, ErrorClass.PORT, () -> ranks.local.accept(ports.get(plain(name)), root, FOREVER));
    }

    Channel connect(Channel ranks, @Nullable String name, int root) {
        return meet(ranks, root, ErrorClass.PORT, () -> ranks.local.connect(plain(name), root, Channel.MEETING_TIME));
    }

    /** The programs count only on the root. */
    Channel spawn(
            Channel ranks,
            String[] commands,
            String @Nullable [][] arguments,
            int[] sizes,
            Info @Nullable [] infos,
            int root) {
        var _ = Collectives.checkRoot(root, ranks.local.size());
        List<List<String>> programs = Agreement.on(ranks.local, () -> {
            List<List<String>> all = new ArrayList<>();
            for (int i = 0; ranks.local.rank() == root && i < commands.length; i++) {
                Map<String, String> hints = Info.hints(infos == null ? null : infos[i]);
                all.add(words(i, commands[i], arguments == null ? null : arguments[i], sizes[i], hints));
            }
            return all;
        });
        return meet(ranks, root, ErrorClass.SPAWN, () -> ranks.local.spawn(programs, root, Channel.MEETING_TIME));
    }

    /** The ports close with the job. */
    void close() {
        names.close();
    }

    /** A line of {@code jrun --app}. */
    private List<String> words(
            int number, String command, String @Nullable [] arguments, int size, Map<String, String> hints) {
        ErrorClass.ARG.require(command != null && size > 0, "a program needs a command, and a number of ranks from 1");
        String folder = hints.getOrDefault("wdir", ".");
        ErrorClass.SPAWN.require(
                Path.of(folder).toAbsolutePath().normalize().equals(Path.of("").toAbsolutePath()),
                "a spawned program runs in its parent's working directory, and not in " + folder);
        List<String> words = new ArrayList<>(List.of("-n", Integer.toString(size)));
        if (hints.containsKey("host")) words.addAll(List.of("-H", hints.get("host")));
        hints.getOrDefault("env", "").lines().forEach(variable -> words.addAll(List.of("-x", variable)));
        words.addAll(List.of("-D" + APPLICATION + "=" + number, "-D" + FAMILY + "=" + family));
        if (!command.equals("java") && !command.endsWith("/java")) words.add(command);
        // As in C, a null ends the arguments.
        for (int i = 0; arguments != null && i < arguments.length && arguments[i] != null; i++) words.add(arguments[i]);
        return words;
    }

    private Channel meet(Channel ranks, int root, ErrorClass failure, Supplier<Bridge> meeting) {
        var _ = Collectives.checkRoot(root, ranks.local.size());
        try {
            return session.link(meeting.get());
        } catch (RankFailedException e) {
            throw e;
        } catch (RankwireException | IllegalArgumentException e) {
            throw failure.fault(String.valueOf(e.getMessage()));
        }
    }

    /** Programs pass names around in arrays of a fixed length, padded with blanks or zeros. */
    private static String plain(@Nullable String name) {
        return name == null ? "" : name.trim();
    }
}
