package io.rankwire.internal.job;

import io.rankwire.Communicator;
import io.rankwire.RankwireException;
import io.rankwire.internal.control.Arrival;
import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.control.Guest;
import io.rankwire.internal.control.Invitation;
import io.rankwire.internal.control.Machine;
import io.rankwire.internal.control.PortLobby;
import io.rankwire.internal.control.Secrets;
import io.rankwire.internal.control.Venue;
import io.rankwire.internal.progress.Scheduler;
import io.rankwire.internal.settings.CollectiveSettings;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Setting;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.internal.transport.Providers;
import io.rankwire.internal.transport.threads.ThreadFabric;
import io.rankwire.spi.TransportProvider;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** What a rank needs to meet other processes: the job's lobby, its ports, and the making of later cohorts. Thread-safe. */
final class Doorway {
    /** How long a meeting first waits for each next rank. All have just agreed to come, so one that does not is likely dead. */
    private static final long PATIENCE_NS = 3_000_000_000L;

    /** With this many cohorts open, it is worth looking for those that the program has dropped. */
    private static final int FIRST_COLLECTION = 8;

    /** The settings in which a newcomer must not differ from the job. */
    private static final List<Setting<?>> COMMON = List.of(
            TransportSettings.TRANSPORTS,
            TransportSettings.TLS,
            CollectiveSettings.REPRODUCIBLE,
            CollectiveSettings.ALGORITHM);

    /** A cohort that has started, and the communicator of all its ranks. */
    record Entry(Cohort cohort, Communicator world) {}

    /** A meeting that this rank has opened. */
    record Opening(Invitation invitation, Runnable dismissal) {}

    final Scheduler scheduler;
    private final RankJob job;
    private final Processes processes;
    private final Venue venue;
    private final List<RankPort> ports = new ArrayList<>();
    private @Nullable LobbyVisitor lobby;
    private int collectAt = FIRST_COLLECTION;

    Doorway(RankJob job) {
        this.job = job;
        scheduler = job.surroundings.scheduler();
        processes = new Processes(job.home, job.joinedLate());
        venue = job.home.venue(job.settings);
    }

    synchronized LobbyVisitor lobby() {
        if (lobby == null) lobby = new LobbyVisitor(job.home.lobby(), scheduler);
        return lobby;
    }

    long stallWarningNs() {
        return Math.max(
                1_000_000_000, job.settings.get(JobSettings.STALL_WARNING).toNanos());
    }

    synchronized RankPort openPort(boolean singleMachine) {
        if (job.isClosed()) throw new IllegalArgumentException("openPort: the job is closed");
        if (job.surroundings.simulation() != null)
            throw new RankwireException("openPort: a simulated job has no ports");
        try {
            ports.removeIf(port -> port.lobby.isClosed());
            ports.add(new RankPort(job, new PortLobby(job.settings, singleMachine)));
            return ports.getLast();
        } catch (IOException e) {
            throw new RankwireException("openPort: " + e.getMessage(), e);
        }
    }

    /** This process as it waits in the job's lobby, or for the ranks of a communicator at a port. */
    Guest asGuest(Arrival arrival, int ranks, boolean singleMachine, boolean foreign) {
        return new Guest(
                ThreadLocalRandom.current().nextLong(), arrival, ranks, singleMachine ? machine() : "", terms(foreign));
    }

    /** Why a guest cannot be taken in, or null. A replacement has the settings of the rank that it replaces. */
    @Nullable
    String objection(Guest guest, boolean foreign) {
        List<String> own = terms(foreign || (guest.arrival().place() != Arrival.ANYWHERE && job.home.launched()))
                .lines()
                .toList();
        List<String> theirs = guest.terms().lines().toList();
        if (!theirs.contains(own.getFirst())) return "it runs another version of Rankwire than this process";
        if (theirs.size() < own.size()) return "that is a job's token, and connect needs the name of a port";
        for (int i = 1; i < own.size(); i++) {
            if (!theirs.contains(own.get(i)))
                return "the job has " + own.get(i) + ", and this process has " + theirs.get(i) + "; give both the same";
        }
        return null;
    }

    private String terms(boolean versionAlone) {
        var terms = new StringBuilder("protocol " + Roster.PROTOCOL);
        for (Setting<?> setting : versionAlone ? List.<Setting<?>>of() : COMMON) {
            String value = job.settings.text(setting).replaceAll("\\s", "").toLowerCase(Locale.ROOT);
            terms.append('\n')
                    .append(setting.variable())
                    .append('=')
                    .append(setting.equals(CollectiveSettings.REPRODUCIBLE) ? job.settings.get(setting) : value);
        }
        return terms.toString();
    }

    private static String machine() {
        try {
            return Machine.loopbackIdentity();
        } catch (IOException unknown) {
            return "";
        }
    }

    /** Opens a meeting for some ranks of a cohort and these guests. {@code shared} is a secret that the guests know. */
    Opening open(Cohort cohort, List<Guest> guests, int size, byte[] shared, int attempt) {
        String machine = cohort.bootstrap.singleMachine() ? machine() : "";
        boolean single = !machine.isEmpty()
                && guests.stream().allMatch(guest -> guest.machine().equals(machine));
        long nonce = ByteBuffer.wrap(Secrets.random()).getLong();
        Venue.Hall hall =
                venue.open(Invitation.secret(shared, nonce), size, single, PATIENCE_NS << Math.min(attempt, 4));
        return new Opening(new Invitation(hall.address(), nonce, single, 0, size), hall.dismissal());
    }

    /** Joins a meeting. It throws {@link io.rankwire.RankFailedException} if that breaks up. */
    Entry enter(Invitation invitation, byte[] secret, String name, boolean foreign) {
        collectDropped();
        // Copying straight between processes would open all of this one's memory to the other job.
        Settings settings = foreign ? job.settings.with(TransportSettings.SINGLE_COPY, "false") : job.settings;
        Bootstrap bootstrap = venue.enter(invitation, secret, foreign ? null : job::obey);
        int place = job.arrival == null ? job.home.rank() : job.arrival.place();
        Cohort cohort;
        try {
            cohort = new Cohort(
                    job,
                    bootstrap,
                    settings,
                    providers(),
                    job.surroundings,
                    new Identities.Guise(processes, place, job.traceOriginNs, foreign));
        } catch (RuntimeException | Error e) {
            bootstrap.close(new byte[0]);
            throw e;
        }
        return job.start(cohort, name, settings);
    }

    /** A fabric of threads serves the ranks that it was made for. */
    private List<TransportProvider> providers() {
        if (job.providers.stream().noneMatch(ThreadFabric.class::isInstance)) return job.providers;
        return RankJob.sharingHeap(Providers.installed());
    }

    /** Programs seldom close the communicator that they have repaired, and its cohort holds threads and memory. */
    private synchronized void collectDropped() {
        if (job.openCohorts() < collectAt / 2) collectAt = Math.max(FIRST_COLLECTION, collectAt / 2);
        if (job.openCohorts() < collectAt || scheduler.isVirtual()) return;
        collectAt *= 2;
        System.gc();
    }

    synchronized void close() {
        ports.forEach(RankPort::close);
        if (lobby != null) lobby.close();
    }
}
