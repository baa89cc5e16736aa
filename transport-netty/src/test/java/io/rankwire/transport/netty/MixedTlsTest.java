package io.rankwire.transport.netty;

/** Even ranks have BoringSSL where it loads, and odd ones the JDK's engine. */
class MixedTlsTest extends TcpContract {
    MixedTlsTest() {
        super(false, true);
    }

    @Override
    boolean allowsBoringSsl(int rank) {
        return rank % 2 == 0;
    }
}
