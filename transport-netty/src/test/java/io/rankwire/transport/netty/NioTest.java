package io.rankwire.transport.netty;

class NioTest extends TcpContract {
    NioTest() {
        super(false, false);
    }
}
