package io.rankwire.transport.netty;

import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportContract;
import io.rankwire.spi.TransportProvider;
import io.rankwire.spi.TransportUnavailableException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The shared contract, and what TCP promises besides, for one kind of socket. */
abstract class TcpContract extends TransportContract {
    private final boolean epoll;
    private final Map<String, String> settings = new HashMap<>();

    TcpContract(boolean epoll, boolean tls) {
        this.epoll = epoll;
        settings.put("RANKWIRE_TLS", Boolean.toString(tls));
    }

    @Override
    protected Map<String, String> settings() {
        return settings;
    }

    @Override
    protected boolean hasRemoteMemory() {
        return true;
    }

    @Override
    protected TransportProvider provider(int size) {
        return new TransportProvider() {
            @Override
            public String name() {
                return "tcp";
            }

            @Override
            public int preference() {
                return 0;
            }

            @Override
            public boolean confidential() {
                return true;
            }

            @Override
            public List<String> describe(Map<String, String> given) {
                return List.of();
            }

            @Override
            public Transport open(TransportContext context) throws TransportUnavailableException {
                return TcpTransport.open(context, epoll);
            }
        };
    }
}
