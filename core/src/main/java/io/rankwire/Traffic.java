package io.rankwire;

import io.rankwire.internal.job.PeerTraffic;
import java.util.Map;

/**
 * What a rank has exchanged with one peer since it joined, on all communicators. Bytes are payload alone.
 *
 * <p>The messages of collectives count too. Ranks of one host often run a collective on common memory, with none.
 */
public sealed interface Traffic permits PeerTraffic {
    /** {@return the peer, as a rank of {@link Job#world()}} */
    int peer();

    /** {@return how many messages went to the peer} */
    long messagesSent();

    /** {@return how many messages came from the peer, whether or not a receive has taken them} */
    long messagesReceived();

    /** {@return how many bytes went to the peer} */
    long bytesSent();

    /** {@return how many bytes came from the peer} */
    long bytesReceived();

    /** {@return the bytes sent on each lane to the peer, under names such as {@code shm} or {@code tcp/eth0}} */
    Map<String, Long> bytesSentByLane();
}
