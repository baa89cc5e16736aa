package io.rankwire.internal.job;

import io.rankwire.Traffic;
import io.rankwire.internal.protocol.inspect.Tally;
import java.util.Map;

/** A peer's counters, as the API gives them. */
public record PeerTraffic(
        int peer, long messagesSent, long messagesReceived, long bytesReceived, Map<String, Long> bytesSentByLane)
        implements Traffic {
    static Traffic of(Tally tally) {
        return new PeerTraffic(
                tally.peer(),
                tally.messagesSent(),
                tally.messagesReceived(),
                tally.bytesReceived(),
                tally.bytesSentByLane());
    }

    @Override
    public long bytesSent() {
        return bytesSentByLane.values().stream().mapToLong(Long::longValue).sum();
    }
}
