package io.rankwire.internal.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.os.Platform;
import io.rankwire.spi.Endpoint;
import io.rankwire.spi.TransportContract;
import io.rankwire.spi.TransportProvider;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ShmContractTest extends TransportContract {
    @Override
    protected TransportProvider provider(int size) {
        return new ShmProvider();
    }

    @Override
    protected boolean sameHost() {
        return true;
    }

    @Override
    protected boolean hasRemoteMemory() {
        return Platform.LINUX;
    }

    /** Without a fence, the writer may not have seen a flag that was set just before. Here it is set just after. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void aBurstOwesOnePollThatWakesAReaderWhichItHasMissed() throws Exception {
        greet();
        Endpoint writer = ranks.get(0);
        Endpoint reader = ranks.get(1);
        var payload = new ArrayRegion(new byte[8], 1);
        send(0, 1, 1, payload, 0, 8);
        assertThat(writer.transport.needsPoll()).isFalse();
        for (int word = 2; word < 20; word++) send(0, 1, word, payload, 0, 8);
        assertThat(writer.transport.needsPoll()).isTrue();
        reader.transport.arm();
        writer.transport.poll(writer);
        assertThat(writer.transport.needsPoll()).isFalse();
        assertThat(reader.wakes.tryAcquire(20, TimeUnit.SECONDS)).isTrue();
    }
}
