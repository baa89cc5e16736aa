package io.rankwire.transport.netty;

import io.rankwire.internal.net.Devices;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportProvider;
import io.rankwire.spi.TransportUnavailableException;
import io.rankwire.transport.netty.socket.EpollSockets;
import io.rankwire.transport.netty.socket.Tls;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** TCP between any two ranks, by default under TLS between machines. */
public final class TcpProvider implements TransportProvider {
    /** For {@link java.util.ServiceLoader}. */
    public TcpProvider() {}

    @Override
    public String name() {
        return "tcp";
    }

    @Override
    public int preference() {
        return 20_000;
    }

    @Override
    public boolean confidential() {
        return true;
    }

    @Override
    public List<String> describe(Map<String, String> given) throws TransportUnavailableException {
        Settings settings = Settings.defaults().withAll(given);
        List<String> lines = new ArrayList<>(Devices.describe(settings));
        lines.add("sockets: "
                + EpollSockets.obstacle().map(why -> "NIO (" + why + ")").orElse("Netty's native epoll"));
        lines.add("encryption: "
                + switch (settings.get(TransportSettings.TLS)) {
                    case NEVER -> "none, as it is declined";
                    case BETWEEN_MACHINES -> "TLS 1.3 between machines, by " + Tls.describe();
                    case ALWAYS -> "TLS 1.3, by " + Tls.describe();
                });
        return lines;
    }

    @Override
    public Transport open(TransportContext context) throws TransportUnavailableException {
        return TcpTransport.open(context, EpollSockets.obstacle().isEmpty(), true);
    }
}
