package io.rankwire.internal.protocol.inspect;

import io.rankwire.internal.protocol.wire.Connection;
import io.rankwire.internal.transport.endpoint.Rail;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** What a rank has exchanged with one peer. */
public record Tally(
        int peer,
        long messagesSent,
        long messagesReceived,
        long bytesReceived,
        long resumptions,
        SequencedMap<String, Long> bytesSentByLane) {
    static Tally of(Connection peer) {
        SequencedMap<String, Long> lanes = new LinkedHashMap<>();
        long resumptions = 0;
        for (Rail rail : peer.rails) {
            lanes.merge(rail.label(), rail.bytesSent, Long::sum);
            if (rail.isOpen()) resumptions += rail.lane().resumptions();
        }
        return new Tally(
                peer.rank,
                peer.envelopesSent + peer.offersGiven,
                peer.envelopesReceived + peer.offersTaken,
                peer.bytesReceived,
                resumptions,
                Collections.unmodifiableSequencedMap(lanes));
    }

    /** The sum of this one and an earlier one, if there is any, under another number. */
    public Tally addTo(@Nullable Tally earlier, int number) {
        if (earlier == null)
            return new Tally(number, messagesSent, messagesReceived, bytesReceived, resumptions, bytesSentByLane);
        SequencedMap<String, Long> lanes = new LinkedHashMap<>(earlier.bytesSentByLane);
        bytesSentByLane.forEach((lane, bytes) -> lanes.merge(lane, bytes, Long::sum));
        return new Tally(
                number,
                messagesSent + earlier.messagesSent,
                messagesReceived + earlier.messagesReceived,
                bytesReceived + earlier.bytesReceived,
                resumptions + earlier.resumptions,
                Collections.unmodifiableSequencedMap(lanes));
    }
}
