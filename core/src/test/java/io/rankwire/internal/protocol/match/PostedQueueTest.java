package io.rankwire.internal.protocol.match;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.protocol.wire.Wire;
import org.junit.jupiter.api.Test;

class PostedQueueTest {
    @Test
    void aCollectiveWhoseNumberHasWrappedIsNoWildcard() {
        var receive = new Receive();
        receive.prepare(new Context("world", 0, new int[] {0, 1}, new int[] {0, 0}), 1, -1, new RawRegion(), 0, 0);
        receive.sign(0, 0);
        var posted = new PostedQueue();
        posted.post(receive);
        assertThat(posted.take(Wire.key(Wire.channel(receive.key()), 0), 1)).isNull();
        assertThat(posted.take(receive.key(), 1)).isSameAs(receive);
    }
}
