package io.rankwire.transport.netty;

import io.rankwire.transport.netty.socket.EpollSockets;

class TlsTest extends TcpContract {
    TlsTest() {
        super(EpollSockets.obstacle().isEmpty(), true);
    }
}
