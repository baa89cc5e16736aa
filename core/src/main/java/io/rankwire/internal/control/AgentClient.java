package io.rankwire.internal.control;

import io.rankwire.RankFailedException;
import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.settings.Encryption;
import io.rankwire.internal.status.Census;
import io.rankwire.internal.status.Snapshot;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The bootstrap of a rank under {@code jrun}. Its link lasts as long as the rank does, and the launcher keeps the join's time-out,
 * prints causes and ends the processes.
 */
final class AgentClient extends RendezvousClient {
    /** How long an agent, which is on loopback, may be out of reach. */
    private static final Duration AGENT_TIMEOUT = Duration.ofSeconds(30);

    private final LaunchedRank.@Nullable Exit exit;

    /** By number: why spawned programs have ended. */
    private final Map<Integer, String> spawnFailures = new ConcurrentHashMap<>();

    private final AtomicInteger spawns = new AtomicInteger();
    private @Nullable LobbyLine lobby;

    /**
     * @param late null unless its job is under way
     * @param exit null for a rank that is a whole process
     */
    AgentClient(Link link, Seat seat, @Nullable Arrival late, LaunchedRank.@Nullable Exit exit) {
        super(link, seat, AGENT_TIMEOUT, Encryption.NEVER);
        this.exit = exit;
        if (late != null) inbox.late(late);
    }

    @Override
    public boolean launched() {
        return true;
    }

    @Override
    List<byte[]> awaitResult() {
        try {
            return inbox.awaitResult();
        } catch (RankFailedException lost) {
            blame(lost.ranks().getFirst());
            throw lost;
        }
    }

    @Override
    public synchronized LobbyLine lobby() {
        if (lobby == null)
            lobby = new LobbyLine(
                    _ -> frame -> link.send(new Frame(frame.kind(), seat.rank(), frame.value(), frame.body())));
        return lobby;
    }

    @Override
    public Spawn spawn(String port, List<List<String>> programs) {
        int number = spawns.incrementAndGet();
        List<byte[]> fields = new ArrayList<>(List.of(port.getBytes(StandardCharsets.UTF_8)));
        for (List<String> words : programs) fields.add(Fields.joinText(words));
        link.send(new Frame(Kind.SPAWN, seat.rank(), number, Fields.join(fields)));
        return new Spawn(() -> spawnFailures.get(number), () -> link.send(Frame.of(Kind.SPAWN, seat.rank(), number)));
    }

    @Override
    public void fail(Throwable cause) {
        Shortage.dropReserve();
        String trace = Shortage.describe("", cause);
        boolean sent = failed(1, trace);
        link.expectEnd();
        if (!sent) printFailure(trace);
        stopListening();
    }

    @Override
    public void abort(int status, String reason) {
        Frame abort = Frame.of(Kind.ABORT, seat.rank(), status, reason);
        System.out.flush();
        if (!link.send(abort)) System.err.println("rankwire: " + describe(abort));
        onAbort(abort);
    }

    @Override
    public void obey(Frame abort) {
        link.send(Frame.of(Kind.ENDED, seat.rank(), abort.value(), abort.rank() < 0 ? abort.text() : describe(abort)));
    }

    /** The agent reads to the end of the link before it reports an exit, so a frame that has left needs no answer. */
    @Override
    void onClosing(boolean sent) {
        if (!sent) awaitReader(CONFIRM_TIMEOUT_MS);
    }

    @Override
    void onAbort(Frame abort) {
        if (exit != null) exit.abort(abort.value());
        Runtime.getRuntime().halt(abort.value());
    }

    @Override
    void onOther(Frame frame) throws IOException {
        switch (frame.kind()) {
            case LOBBY -> {
                if (frame.rank() == seat.rank()) lobby().deliver(frame);
            }
            case SPAWN -> {
                if (frame.rank() == seat.rank()) spawnFailures.put(frame.value(), frame.text());
            }
            case SHARED -> {
                if (HostShare.isTable(frame)) onGathered(HostShare.table(frame));
                else Ends.deliver(HostShare.ends(frame), seat.rank(), inbox);
            }
            default -> throw new IllegalStateException("unexpected frame " + frame.kind());
        }
    }

    @Override
    Snapshot status() {
        if (LaunchedRank.hasJoined()) return super.status();
        return Snapshot.of("has not called Rankwire.join()", new Census(Set.of(), _ -> true).places());
    }
}
