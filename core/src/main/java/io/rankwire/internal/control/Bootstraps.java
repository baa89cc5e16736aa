package io.rankwire.internal.control;

import io.rankwire.RankwireException;
import io.rankwire.internal.settings.Endpoint;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.PortRange;
import io.rankwire.internal.settings.Settings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds out what started this process, and connects to it. */
public final class Bootstraps {
    private static final int MIN_SECRET_CHARS = 16;

    private Bootstraps() {}

    /** This process's bootstrap: a coordinator if one is set, else its launcher's, else a job of one rank. */
    public static Bootstrap connect(Settings settings) {
        try {
            Optional<Endpoint> coordinator = settings.find(JobSettings.COORDINATOR);
            if (coordinator.isPresent()) return guarded(meetAt(coordinator.get(), settings));
            String ticket = settings.get(JobSettings.AGENT);
            if (!ticket.isEmpty())
                return LaunchedRank.isForThisProcess(ticket) ? LaunchedRank.join(ticket) : alone(settings);
            Optional<Integer> size = settings.find(JobSettings.SIZE);
            if (size.equals(Optional.of(1))) return alone(settings);
            if (ForeignLauncher.isPresent(System.getenv())) return guarded(ForeignLauncher.join(settings));
            if (size.isPresent()) throw missing("RANKWIRE_SIZE is set", "RANKWIRE_COORDINATOR");
            refuseManyJobsOfOne(System.getenv());
            return alone(settings);
        } catch (IOException e) {
            throw new RankwireException("join: " + e.getMessage(), e);
        }
    }

    /** Opens a coordinator in this process, and returns its token, which expires if it is not used. */
    public static String newToken(Settings settings) {
        HostedToken hosted = HostedToken.open(settings);
        hosted.expireAfter(settings.get(JobSettings.TOKEN_LIFETIME));
        return hosted.text();
    }

    /** Joins the job of a token. A newcomer has the rank {@link Arrival#ANYWHERE}. */
    public static Bootstrap connect(Settings settings, String text, int rank, int size) {
        long startNs = System.nanoTime();
        if (rank != Arrival.ANYWHERE) checkRank(rank, size);
        Token token = Token.parse(text);
        var seat = new Seat(rank, size, Machine.name(settings), token.isLoopback(), Seat.Origin.TOKEN);
        Link link = new Dialler(settings, rank, token, Handshake.Pass.of(token.secret()), true).dial(startNs);
        return CoordinatorClient.takeSeat(link, seat, settings, token, null, startNs);
    }

    static RankwireException joinedAlready() {
        return new RankwireException("join: this process has joined its launcher's job before; join once and share"
                + " the Job, or use a join token for another job");
    }

    private static Bootstrap guarded(Bootstrap bootstrap) {
        MainGuard.install(null);
        return bootstrap;
    }

    private static Bootstrap alone(Settings settings) {
        return ThreadBootstrap.group(1, Machine.name(settings), (status, reason) -> {
                    System.err.println("rankwire: rank 0 aborted the job: " + reason);
                    Runtime.getRuntime().halt(status);
                })
                .getFirst();
    }

    private static Bootstrap meetAt(Endpoint endpoint, Settings settings) throws IOException {
        String because = "RANKWIRE_COORDINATOR is set";
        Optional<Integer> given = settings.find(JobSettings.RANK)
                .or(() -> Optional.ofNullable(System.getenv("JOB_COMPLETION_INDEX"))
                        .map(JobSettings.RANK::parse));
        // With neither a rank nor a size, it is a newcomer to a job that is under way.
        boolean newcomer = given.isEmpty() && settings.find(JobSettings.SIZE).isEmpty();
        int size = newcomer ? 0 : settings.find(JobSettings.SIZE).orElseThrow(() -> missing(because, "RANKWIRE_SIZE"));
        int rank = newcomer ? Arrival.ANYWHERE : given.orElseThrow(() -> missing(because, "RANKWIRE_RANK"));
        if (!newcomer) checkRank(rank, size);
        byte[] secret = secret(settings);
        String host = endpoint.host();
        boolean loopback = Machine.isLoopback(host);
        long startNs = System.nanoTime();
        var token = new Token(secret, endpoint.port(), List.of(host));
        if (rank == 0) {
            var port = new PortRange(endpoint.port(), endpoint.port());
            Listener listener = OpenPort.listen(
                    settings, OpenPort.addressesFor(settings, host), port, secret, Handshake.Guests.NONE);
            Coordinator.open(settings, listener, size);
            // Rank 0 must not depend on its own name, which Kubernetes publishes late.
            token = listener.localToken();
        }
        Token address = token;
        var seat = new Seat(rank, size, Machine.name(settings), loopback, Seat.Origin.RANK_ZERO);
        return CoordinatorClient.takeSeatAtRankZero(
                () -> new Dialler(settings, rank, address, Handshake.Pass.of(secret), false).dial(startNs),
                seat,
                settings,
                address,
                startNs);
    }

    static byte[] secret(Settings settings) throws IOException {
        String text = settings.get(JobSettings.SECRET);
        Optional<Path> file = settings.find(JobSettings.SECRET_FILE);
        if (file.isPresent()) {
            if (!text.isEmpty())
                throw new RankwireException("join: set RANKWIRE_SECRET or RANKWIRE_SECRET_FILE, not both");
            if (!Files.isRegularFile(file.get())) throw new IOException("RANKWIRE_SECRET_FILE: no file " + file.get());
            // Latin-1 takes any bytes, and a secret may well be random ones.
            text = Files.readString(file.get(), StandardCharsets.ISO_8859_1).strip();
        } else if (text.isEmpty()) {
            throw missing("a coordinator is named", "RANKWIRE_SECRET or RANKWIRE_SECRET_FILE");
        }
        if (text.length() < MIN_SECRET_CHARS) {
            throw new RankwireException("join: the secret needs at least " + MIN_SECRET_CHARS
                    + " characters; make one with: openssl rand -hex 32");
        }
        return Secrets.of(text);
    }

    private static void checkRank(int rank, int size) {
        if (size < 1 || size > Rendezvous.MAX_RANKS) {
            throw new IllegalArgumentException("join: a job has 1 to " + Rendezvous.MAX_RANKS + " ranks, not " + size);
        }
        if (rank < 0 || rank >= size) {
            throw new IllegalArgumentException("join: rank " + rank + " is not in a job of " + size + " ranks");
        }
    }

    private static void refuseManyJobsOfOne(Map<String, String> environment) {
        for (String variable : List.of("SLURM_STEP_NUM_TASKS", "OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMI_PORT")) {
            String value = environment.getOrDefault(variable, "1");
            if (value.equals("1")) continue;
            throw new RankwireException("join: this process is one of several (" + variable + "=" + value
                    + "), but their launcher gives them no way to meet; use srun --mpi=pmi2, srun --mpi=pmix or"
                    + " jrun, or set RANKWIRE_SIZE=1 to run each alone");
        }
    }

    private static RankwireException missing(String because, String variable) {
        return new RankwireException("join: " + because + ", so " + variable + " must be set too");
    }
}
