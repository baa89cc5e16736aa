package io.rankwire;

import io.rankwire.internal.control.Arrival;
import io.rankwire.internal.hosting.HostedRank;
import io.rankwire.internal.job.RankJob;
import io.rankwire.internal.settings.Catalog;
import io.rankwire.internal.settings.Settings;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Settings given in code. They override system properties and the environment. Immutable. */
public final class JoinOptions {
    private static final JoinOptions DEFAULTS = new JoinOptions(Map.of(), null);

    private final Map<String, String> values;
    private final @Nullable Seat seat;

    /** A place in the job that a token stands for. */
    private record Seat(String token, int rank, int size) {}

    private JoinOptions(Map<String, String> values, @Nullable Seat seat) {
        this.values = values;
        this.seat = seat;
    }

    /** {@return options that override nothing} */
    public static JoinOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Sets one setting.
     *
     * @param setting its name in either spelling, such as {@code RANKWIRE_TRANSPORTS} or {@code rankwire.transports}
     * @param value as it would be written in the environment
     * @return these options with that setting
     * @throws IllegalArgumentException if there is no such setting, or the value is wrong for it
     */
    public JoinOptions with(String setting, String value) {
        String variable = Settings.variableOf(setting);
        Catalog.named(variable)
                .orElseThrow(() -> new IllegalArgumentException(Catalog.unknown(variable)))
                .parse(value);
        Map<String, String> changed = new HashMap<>(values);
        changed.put(variable, value);
        return new JoinOptions(changed, seat);
    }

    /**
     * Joins the job of a token, instead of the one that this process was started in. Such a job never ends this JVM:
     * after a deadlock or an {@code abort}, the calls of all its ranks throw {@link RankwireException}.
     *
     * @param token from {@link Rankwire#newJoinToken()} or {@link JoinToken#text()}
     * @param rank from 0, and different for each process
     * @param size the number of ranks
     * @return these options with that token
     */
    public JoinOptions token(String token, int rank, int size) {
        if (rank < 0 || rank >= size) throw new IllegalArgumentException("a job of " + size + " has no rank " + rank);
        return new JoinOptions(values, new Seat(token, rank, size));
    }

    /**
     * Joins the job of a token as a newcomer, once that calls {@link Communicator#grow} or {@link Communicator#repair}.
     *
     * @param token of a job that is under way, or soon will be
     * @return these options with that token
     */
    public JoinOptions token(String token) {
        return new JoinOptions(values, new Seat(token, Arrival.ANYWHERE, 0));
    }

    Job join() {
        Settings settings = settings();
        if (seat != null) return RankJob.join(settings, seat.token(), seat.rank(), seat.size());
        Job bound = RankJob.ofThread();
        if (bound != null) return bound;
        HostedRank hosted = HostedRank.joining();
        return hosted != null ? hosted.join(settings) : RankJob.joinAsProcess(settings);
    }

    Settings settings() {
        return HostedRank.settings().withAll(values);
    }
}
