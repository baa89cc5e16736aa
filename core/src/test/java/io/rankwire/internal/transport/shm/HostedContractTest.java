package io.rankwire.internal.transport.shm;

import io.rankwire.spi.TransportContract;
import io.rankwire.spi.TransportProvider;

/** Shared memory between ranks of one JVM, which copy and reduce straight from each other's arrays. */
class HostedContractTest extends TransportContract {
    @Override
    protected TransportProvider provider(int size) {
        return new ShmProvider(true);
    }

    @Override
    protected boolean sameHost() {
        return true;
    }

    @Override
    protected boolean hasRemoteMemory() {
        return true;
    }
}
