package io.rankwire.internal.transport.threads;

import io.rankwire.spi.TransportContract;
import io.rankwire.spi.TransportProvider;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;

class ThreadContractTest extends TransportContract {
    private static final List<ThreadFabric> FABRICS = new ArrayList<>();

    @AfterAll
    static void free() {
        FABRICS.forEach(ThreadFabric::close);
    }

    @Override
    protected TransportProvider provider(int size) {
        FABRICS.add(new ThreadFabric(size));
        return FABRICS.getLast();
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
