package io.rankwire.internal.control;

import io.rankwire.RankwireException;
import io.rankwire.internal.control.pmi.Ancestry;
import io.rankwire.internal.control.pmi.KeyValueStore;
import io.rankwire.internal.control.pmi.PmiClient;
import io.rankwire.internal.control.pmi.PmixClient;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Joins under {@code srun}, {@code mpiexec} or {@code mpirun}. Their PMI or PMIx has no portable way to push a rank's
 * end to the others, so it only leads to a coordinator in rank 0, and the job goes on from there.
 *
 * <p>The launcher's store is not private, so it holds only that address and public keys. Each rank agrees on a key with
 * rank 0, and gets the job's secret under it as a guest: see {@link Handshake}.
 */
final class ForeignLauncher {
    private static final AtomicBoolean JOINED = new AtomicBoolean();

    record Ticket(Token token, Handshake.Pass pass, int rank, int size) {}

    private ForeignLauncher() {}

    static boolean isPresent(Map<String, String> environment) {
        return PmiClient.isPresent(environment) || environment.containsKey("PMIX_RANK");
    }

    static Bootstrap join(Settings settings) {
        if (settings.find(JobSettings.SIZE).isEmpty()) refuseChildOfJvm();
        if (JOINED.getAndSet(true)) throw Bootstraps.joinedAlready();
        long startNs = System.nanoTime();
        // Neither protocol has a time-out that all launchers honour.
        var task = new FutureTask<>(() -> ticket(settings, openStore()));
        Daemons.start("rankwire-pmi", task);
        Duration timeout = settings.get(JobSettings.JOIN_TIMEOUT);
        try {
            Ticket ticket = task.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
            return accept(ticket, settings, startNs);
        } catch (ExecutionException e) {
            throw new RankwireException("join: " + e.getMessage(), e.getCause());
        } catch (TimeoutException e) {
            throw new RankwireException(
                    "join: not all ranks called join within " + timeout.toSeconds() + " s (RANKWIRE_JOIN_TIMEOUT)", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RankwireException("join: interrupted while waiting for the other ranks", e);
        }
    }

    /** A rank's child has the launcher's variables, and so has a rank that Maven or Gradle has started. Only the user knows. */
    private static void refuseChildOfJvm() {
        Optional<ProcessHandle> jvm = Ancestry.jvmInSamePlace(System.getenv());
        if (jvm.isEmpty()) return;
        throw new RankwireException(
                "join: another JVM (process " + jvm.get().pid() + ") has started this one, and both have"
                        + " the launcher's variables for one rank. If that JVM is the rank, give this one RANKWIRE_SIZE=1, and it"
                        + " runs as a job of its own. If this one is the rank, set RANKWIRE_SIZE to the number of ranks");
    }

    static Bootstrap accept(Ticket ticket, Settings settings, long startNs) {
        int rank = ticket.rank;
        Token token = ticket.token;
        var seat = new Seat(rank, ticket.size, Machine.name(settings), token.isLoopback(), Seat.Origin.RANK_ZERO);
        Link link = new Dialler(settings, rank, token, ticket.pass, false).dial(startNs);
        return CoordinatorClient.takeSeat(link, seat, settings, token, null, startNs);
    }

    private static KeyValueStore openStore() throws IOException {
        return PmiClient.isPresent(System.getenv()) ? PmiClient.open(System.getenv()) : PmixClient.open();
    }

    static Ticket ticket(Settings settings, KeyValueStore store) throws IOException {
        var keys = new KeyExchange();
        store.put("key", HexFormat.of().formatHex(keys.publicKey()));
        store.put("machine", Machine.loopbackIdentity());
        store.fence();
        Token own = store.rank() == 0 ? host(settings, store, keys) : null;
        store.fence();
        Token token = own != null ? own : Token.at(store.get(0, "address"), keys.agree(publicKey(store, 0)));
        // Rank 0's values must stay readable until all have them.
        store.fence();
        store.finish();
        var pass = own != null ? Handshake.Pass.of(own.secret()) : new Handshake.Pass(token.secret(), store.rank());
        return new Ticket(token, pass, store.rank(), store.size());
    }

    private static Token host(Settings settings, KeyValueStore store, KeyExchange keys) throws IOException {
        String machine = Machine.loopbackIdentity();
        boolean singleMachine = true;
        byte[][] publicKeys = new byte[store.size()][];
        for (int rank = 1; rank < publicKeys.length; rank++) {
            publicKeys[rank] = publicKey(store, rank);
            singleMachine = singleMachine && store.get(rank, "machine").equals(machine);
        }
        Handshake.Guests guests = rank -> rank > 0 && rank < publicKeys.length ? keys.agree(publicKeys[rank]) : null;
        Token token = new HostedToken(settings, singleMachine, store.size(), guests).token();
        store.put("address", token.address());
        return token;
    }

    private static byte[] publicKey(KeyValueStore store, int rank) throws IOException {
        return HexFormat.of().parseHex(store.get(rank, "key"));
    }
}
