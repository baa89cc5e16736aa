package io.rankwire.internal.control;

import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.settings.Encryption;
import java.io.IOException;
import java.net.ConnectException;

/**
 * What a live rank does when its link has ended. To the other end that can look like a death, and the others might then
 * go on without this rank while it goes on without them. So it calls once more, to say that it lives.
 *
 * <p>A rank that cannot be sure that it was heard takes no further part. So whoever is announced as dead is dead to the
 * job, and the others may count it out.
 */
final class LostLink {
    /** How long a coordinator waits for that call after a reset. */
    static final long GRACE_MS = 3_000;

    private static final int STEP_MS = 3_000;

    private enum Outcome {
        /** The others are told that this rank is unreachable. */
        HEARD,
        /** Nothing listens there any more. */
        REFUSED,
        UNHEARD
    }

    private LostLink() {}

    /** Tells the inbox what can still be known, since nothing more will be heard of any rank. */
    static void settle(Link link, Seat seat, Inbox inbox) {
        Outcome outcome = callAgain(link, seat);
        // A coordinator never closes a live rank's link without a last frame, so then its process has ended.
        boolean coordinatorDied = outcome == Outcome.REFUSED && link.ending() == Link.Ending.CLOSED;
        String cause = seat.launched()
                ? "rank " + seat.rank() + " lost its connection to jrun"
                : coordinatorDied
                        ? "the job's coordinator was lost"
                        : "rank " + seat.rank() + " lost its connection to the job's coordinator";
        if (!seat.launched() && !coordinatorDied) System.err.println("rankwire: " + cause);
        // An agent announces a death only when it has seen the process end.
        if (!seat.launched() && !coordinatorDied && outcome != Outcome.HEARD) {
            inbox.end(cause + ", and the others may have gone on without it");
            return;
        }
        if (coordinatorDied && seat.origin() == Seat.Origin.RANK_ZERO && seat.rank() != 0) inbox.died(0, cause);
        for (int rank = 0; rank < seat.size(); rank++) {
            if (rank != seat.rank()) inbox.unreachable(rank, cause);
        }
        if (seat.size() == 1) inbox.refused(cause);
    }

    private static Outcome callAgain(Link lost, Seat seat) {
        var encryption = lost.isEncrypted() ? Encryption.ALWAYS : Encryption.NEVER;
        // A process that is being killed may close its listener last, and reset the first call.
        for (int attempt = 0; attempt < 2; attempt++) {
            try (Link link = Link.dial(lost.remoteAddress(), lost.secret(), encryption, STEP_MS)) {
                link.giveUpAfter(STEP_MS);
                link.send(Frame.of(Kind.UNREACHABLE, seat.rank(), 0));
                Frame answer = link.receive();
                return answer != null && answer.kind() == Kind.UNREACHABLE ? Outcome.HEARD : Outcome.UNHEARD;
            } catch (ConnectException e) {
                return Outcome.REFUSED;
            } catch (IOException e) {
                Daemons.sleep(100);
            }
        }
        return Outcome.UNHEARD;
    }
}
