package io.rankwire.internal.control;

import io.rankwire.RankwireException;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Tries a coordinator's addresses until one leads to it. Name look-ups and sockets heed no interrupt, so they are left to
 * another thread, and the caller can give up at any moment.
 */
final class Dialler {
    private static final int FIRST_TIMEOUT_MS = 1_000;
    private static final int LAST_TIMEOUT_MS = 30_000;

    /** A coordinator's first TLS handshake loads many classes, while all ranks call at once. */
    private static final int HANDSHAKE_TIMEOUT_MS = 10_000;

    /** After another machine has refused a token's port, its silent addresses get this many rounds in all. */
    private static final int ROUNDS_AFTER_REFUSAL = 2;

    private final Settings settings;
    private final int rank;
    private final Token token;
    private final Handshake.Pass pass;
    private final boolean opened;
    private final List<String> candidates;
    private final Map<String, String> failures = new ConcurrentSkipListMap<>();
    private final CompletableFuture<Link> result = new CompletableFuture<>();
    private boolean refusedElsewhere;
    private boolean answered;

    /** {@code opened} says that the coordinator was listening before, so that a refusal means that it has gone. */
    Dialler(Settings settings, int rank, Token token, Handshake.Pass pass, boolean opened) {
        this.settings = settings;
        this.rank = rank;
        this.token = token;
        this.pass = pass;
        this.opened = opened;
        this.candidates = new ArrayList<>(token.hosts());
    }

    /** Returns the link, or throws once the join time-out has passed since {@code startNs}. */
    Link dial(long startNs) {
        Duration timeout = settings.get(JobSettings.JOIN_TIMEOUT);
        Daemons.start("rankwire-dial", this::run);
        try {
            return result.get(timeout.toNanos() - (System.nanoTime() - startNs), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) throw error;
            throw new RankwireException(
                    "join: " + who() + " could not join the coordinator"
                            + (e.getCause() instanceof GaveUp gaveUp ? gaveUp.getMessage() : ": " + e.getCause())
                            + tried(),
                    e.getCause() instanceof GaveUp ? null : e.getCause());
        } catch (TimeoutException e) {
            abandon();
            throw new RankwireException("join: " + who() + " could not join the coordinator within "
                    + timeout.toSeconds() + " s (RANKWIRE_JOIN_TIMEOUT)" + tried());
        } catch (InterruptedException e) {
            abandon();
            Thread.currentThread().interrupt();
            throw new RankwireException("join: interrupted while looking for the coordinator", e);
        }
    }

    private void abandon() {
        if (!result.cancel(false) && result.state() == CompletableFuture.State.SUCCESS)
            result.resultNow().close();
    }

    private String who() {
        return rank < 0 ? "a newcomer" : "rank " + rank;
    }

    private String tried() {
        return "; tried " + (failures.isEmpty() ? token + " (no answer)" : String.join(", ", failures.values()));
    }

    private void run() {
        try {
            Link link = search();
            if (link != null && !result.complete(link)) link.close();
        } catch (GaveUp | RuntimeException | Error e) {
            result.completeExceptionally(e);
        }
    }

    /** Returns null once the caller has given up. */
    private @Nullable Link search() throws GaveUp {
        long startNs = System.nanoTime();
        long warnAtNs = settings.get(JobSettings.STALL_WARNING).toNanos();
        for (int round = 1; ; round++) {
            answered = false;
            for (String host : List.copyOf(candidates)) {
                if (result.isDone()) return null;
                Link link = attempt(host, Math.min(round * FIRST_TIMEOUT_MS, LAST_TIMEOUT_MS));
                if (link != null) return link;
            }
            if (candidates.isEmpty() || (refusedElsewhere && !answered && round >= ROUNDS_AFTER_REFUSAL)) {
                throw new GaveUp(
                        opened
                                ? ": its token has served its job, was closed or has expired, or the process that made it"
                                        + " has ended; make a new token for each job"
                                : "");
            }
            Daemons.sleep(Math.min(20L * round, 1_000));
            long waitedNs = System.nanoTime() - startNs;
            if (waitedNs > warnAtNs && !result.isDone()) {
                warnAtNs = 2 * waitedNs;
                System.err.println("rankwire: warning: " + who() + " has not reached the coordinator for "
                        + waitedNs / 1_000_000_000 + " s" + tried());
            }
        }
    }

    private @Nullable Link attempt(String host, int timeoutMs) {
        try {
            PatientSocket socket = connect(InetAddress.getByName(host), timeoutMs);
            answered = true;
            return Link.prove(
                    socket, pass, settings.get(TransportSettings.TLS), Math.max(timeoutMs, HANDSHAKE_TIMEOUT_MS));
        } catch (IOException e) {
            failures.put(host, host + ":" + token.port() + " (" + e.getMessage() + ")");
            boolean gone = opened && (e instanceof ConnectException || e instanceof Handshake.Foreign);
            if (gone || e instanceof Handshake.Rejected) candidates.remove(host);
            return null;
        }
    }

    private PatientSocket connect(InetAddress address, int timeoutMs) throws IOException {
        try {
            return Link.connect(new InetSocketAddress(address, token.port()), timeoutMs);
        } catch (ConnectException refused) {
            // This machine's own refusal says nothing: it may have the same docker0 as the coordinator's.
            refusedElsewhere |= opened && NetworkInterface.getByInetAddress(address) == null;
            throw refused;
        }
    }

    /** No address is left to try. The message continues a sentence. */
    private static final class GaveUp extends Exception {
        private static final long serialVersionUID = 1;

        GaveUp(String message) {
            super(message);
        }
    }
}
