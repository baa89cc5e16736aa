package io.rankwire.internal.bootstrap;

import io.rankwire.RankwireException;
import io.rankwire.internal.bootstrap.pmi.KeyValueStore;
import io.rankwire.internal.bootstrap.pmi.PmiClient;
import io.rankwire.internal.bootstrap.pmi.PmixClient;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Joins under {@code srun}, {@code mpiexec} or {@code mpirun}. Their PMI or PMIx has no portable way to push a rank's
 * end to the others, so it carries only a token for rank 0's coordinator, and the job goes on from there.
 */
final class ForeignLauncher {
    private static final AtomicBoolean JOINED = new AtomicBoolean();

    private record Invitation(Token token, int rank, int size) {}

    private ForeignLauncher() {}

    static boolean isPresent(Map<String, String> environment) {
        return environment.containsKey("PMI_FD") || environment.containsKey("PMIX_RANK");
    }

    static Bootstrap join(Settings settings) {
        if (JOINED.getAndSet(true)) throw Bootstraps.joinedAlready();
        // Neither protocol has a time-out that all launchers honour.
        var task = new FutureTask<>(() -> invitation(settings));
        Daemons.start("rankwire-pmi", task);
        Duration timeout = settings.get(JobSettings.JOIN_TIMEOUT);
        try {
            Invitation invitation = task.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
            return invitation.token.connect(settings, invitation.rank, invitation.size);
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

    private static Invitation invitation(Settings settings) throws IOException {
        KeyValueStore store = System.getenv("PMI_FD") != null ? PmiClient.open(System.getenv()) : PmixClient.open();
        String machine = Machine.loopbackIdentity();
        store.put("machine", machine);
        store.fence();
        if (store.rank() == 0) {
            boolean singleMachine = true;
            for (int rank = 1; rank < store.size() && singleMachine; rank++) {
                singleMachine = store.get(rank, "machine").equals(machine);
            }
            store.put("token", Token.open(settings, singleMachine, store.size()).text());
        }
        store.fence();
        Token token = Token.parse(store.get(0, "token"));
        // Rank 0's values must stay readable until all have them.
        store.fence();
        store.finish();
        return new Invitation(token, store.rank(), store.size());
    }
}
