/** The simulated fabric, and the {@code sim} transport. It has no API. */
@SuppressWarnings({"module", "exports"}) // The launcher is compiled after this module, and requires core itself.
module io.rankwire.simulator {
    requires static org.jspecify;
    requires io.rankwire;
    requires io.rankwire.transport.rdma;

    exports io.rankwire.simulator.internal.fabric to
            io.rankwire.launcher;
    exports io.rankwire.simulator.internal.replay to
            io.rankwire.launcher;

    provides io.rankwire.spi.TransportProvider with
            io.rankwire.simulator.internal.sim.SimProvider;
}
