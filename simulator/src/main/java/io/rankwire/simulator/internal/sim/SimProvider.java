package io.rankwire.simulator.internal.sim;

import io.rankwire.internal.settings.Settings;
import io.rankwire.rdma.internal.transport.RdmaTransport;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportProvider;
import io.rankwire.spi.TransportUnavailableException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code sim} transport: the RDMA transport on a simulated subnet, which all ranks of the job share in one JVM. */
public final class SimProvider implements TransportProvider {
    private final @Nullable Subnet subnet;
    private final int[] hosts;

    /** The one that is installed, which can only say how to get a simulated job. */
    public SimProvider() {
        subnet = null;
        hosts = new int[0];
    }

    /** {@code hosts} has the host of each rank. */
    public SimProvider(Subnet subnet, int[] hosts) {
        this.subnet = subnet;
        this.hosts = hosts.clone();
    }

    @Override
    public String name() {
        return "sim";
    }

    @Override
    public int preference() {
        return 1_000_000_000;
    }

    @Override
    public boolean confidential() {
        return true;
    }

    @Override
    public List<String> describe(Map<String, String> settings) {
        return List.of("a simulated InfiniBand fabric, used only under jrun --transports sim");
    }

    @Override
    public Transport open(TransportContext context) throws TransportUnavailableException {
        if (subnet == null)
            throw new TransportUnavailableException(
                    "its ranks must share a JVM; start the job with jrun --transports sim");
        int rank = context.rank();
        return RdmaTransport.open(
                context, subnet.open(hosts[rank], rank, Settings.defaults().withAll(context.settings())), false);
    }
}
