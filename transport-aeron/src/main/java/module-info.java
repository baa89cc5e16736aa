/** Reliable UDP by an embedded Aeron driver. It exports nothing: the library finds it as a service. */
@SuppressWarnings("requires-automatic") // Aeron's jars name their modules only in their manifests.
module io.rankwire.transport.aeron {
    requires static org.jspecify;
    requires io.aeron.client;
    requires io.aeron.driver;
    requires io.rankwire;
    requires org.agrona;

    provides io.rankwire.spi.TransportProvider with
            io.rankwire.transport.aeron.AeronProvider;
}
