/** TCP, under TLS between machines. It exports nothing: the library finds it as a service. */
module io.rankwire.transport.netty {
    requires static org.jspecify;
    requires io.netty.common;
    requires io.netty.tcnative.classes.openssl;
    requires io.netty.transport.classes.epoll;
    requires io.netty.transport.unix.common;
    requires io.rankwire;
    requires jdk.net;

    provides io.rankwire.spi.TransportProvider with
            io.rankwire.transport.netty.TcpProvider;
}
