package io.rankwire.internal.transport.shm;

import io.rankwire.internal.os.Platform;
import io.rankwire.spi.TransportContract;
import io.rankwire.spi.TransportProvider;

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
}
