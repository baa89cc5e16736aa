/** MPI-style message passing: start at {@link io.rankwire.Rankwire}. */
// The qualified exports name modules that are compiled after this one. Agrona names its module only in its manifest.
@SuppressWarnings({"module", "requires-automatic"})
module io.rankwire {
    requires static org.jspecify;
    requires jdk.jfr;
    requires jdk.management;
    requires jdk.net;
    requires org.agrona;

    exports io.rankwire;
    exports io.rankwire.spi;
    exports io.rankwire.internal.api.comm to
            io.rankwire.cuda;
    exports io.rankwire.internal.api.span to
            io.rankwire.cuda;
    exports io.rankwire.internal.collective.exec to
            io.rankwire.simulator;
    exports io.rankwire.internal.collective.plan.schedule to
            io.rankwire.cuda,
            io.rankwire.launcher,
            io.rankwire.simulator;
    exports io.rankwire.internal.collective.plan.select to
            io.rankwire.launcher,
            io.rankwire.simulator;
    exports io.rankwire.internal.control to
            io.rankwire.launcher,
            io.rankwire.simulator,
            io.rankwire.transport.aeron,
            io.rankwire.transport.netty,
            io.rankwire.transport.rdma;
    exports io.rankwire.internal.hosting to
            io.rankwire.launcher,
            io.rankwire.simulator,
            io.rankwire.transport.rdma;
    exports io.rankwire.internal.job to
            io.rankwire.simulator,
            io.rankwire.testkit;
    exports io.rankwire.internal.memory to
            io.rankwire.cuda,
            io.rankwire.launcher,
            io.rankwire.simulator,
            io.rankwire.transport.aeron,
            io.rankwire.transport.netty,
            io.rankwire.transport.rdma;
    exports io.rankwire.internal.net to
            io.rankwire.launcher,
            io.rankwire.transport.aeron,
            io.rankwire.transport.netty,
            io.rankwire.transport.rdma;
    exports io.rankwire.internal.observe to
            io.rankwire.launcher;
    exports io.rankwire.internal.os to
            io.rankwire.cuda,
            io.rankwire.transport.aeron,
            io.rankwire.transport.netty,
            io.rankwire.transport.rdma;
    exports io.rankwire.internal.progress to
            io.rankwire.simulator;
    exports io.rankwire.internal.reduce to
            io.rankwire.simulator;
    exports io.rankwire.internal.settings to
            io.rankwire.launcher,
            io.rankwire.simulator,
            io.rankwire.transport.aeron,
            io.rankwire.transport.netty,
            io.rankwire.transport.rdma;
    exports io.rankwire.internal.status to
            io.rankwire.launcher,
            io.rankwire.simulator;
    exports io.rankwire.internal.topology to
            io.rankwire.launcher,
            io.rankwire.simulator,
            io.rankwire.transport.rdma;
    exports io.rankwire.internal.transport to
            io.rankwire.launcher,
            io.rankwire.transport.aeron,
            io.rankwire.transport.netty,
            io.rankwire.transport.rdma;

    uses io.rankwire.spi.TransportProvider;

    provides io.rankwire.spi.TransportProvider with
            io.rankwire.internal.transport.shm.ShmProvider;
}
