package io.rankwire.internal.control;

import io.rankwire.RankFailedException;
import io.rankwire.RankwireException;
import io.rankwire.internal.settings.JobSettings;
import io.rankwire.internal.settings.Settings;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where running processes meet anew, to replace ranks, to grow or to connect two jobs. A meeting is joined as a job is, and has
 * its own secret, ranks and news of deaths.
 */
public interface Venue {
    /** A meeting that this process has opened. It ends by itself once its ranks have left, or when some fail to come. */
    record Hall(String address, Runnable dismissal) {}

    /** {@code patienceNs} is how long it waits for each next rank. */
    Hall open(byte[] secret, int size, boolean singleMachine, long patienceNs);

    /**
     * Takes a seat. This and the exchanges throw {@link io.rankwire.RankFailedException} if the meeting breaks up.
     *
     * @param onAbort hears of an {@code ABORT} from a rank or for a deadlock; with none, that only ends the meeting
     */
    Bootstrap enter(Invitation invitation, byte[] secret, @Nullable Consumer<Frame> onAbort);

    /** Meetings at a {@link Coordinator} in the process that opens them. */
    static Venue of(Settings settings, String hostName) {
        return new Venue() {
            @Override
            public Hall open(byte[] secret, int size, boolean singleMachine, long patienceNs) {
                try {
                    OpenPort port = OpenPort.bind(settings, singleMachine, secret, Handshake.Guests.NONE);
                    return new Hall(
                            port.token().address(),
                            Coordinator.openMeeting(settings, port.listener(), size, patienceNs)::dismiss);
                } catch (IOException e) {
                    throw new RankwireException("cannot open a meeting for new ranks: " + e.getMessage(), e);
                }
            }

            @Override
            public Bootstrap enter(Invitation invitation, byte[] secret, @Nullable Consumer<Frame> onAbort) {
                long startNs = System.nanoTime();
                Token token = Token.at(invitation.address(), secret);
                Settings dialling = settings.with(JobSettings.JOIN_TIMEOUT, settings.text(JobSettings.HOST_TIMEOUT));
                Link link;
                try {
                    link = new Dialler(dialling, invitation.rank(), token, Handshake.Pass.of(secret), true)
                            .dial(startNs);
                } catch (RankwireException e) {
                    throw new RankFailedException("the rank that opened the meeting at " + token + " does not answer");
                }
                var seat = new Seat(
                        invitation.rank(),
                        invitation.size(),
                        hostName,
                        invitation.singleMachine(),
                        Seat.Origin.MEETING);
                return CoordinatorClient.takeSeat(link, seat, settings, token, onAbort, startNs);
            }
        };
    }
}
