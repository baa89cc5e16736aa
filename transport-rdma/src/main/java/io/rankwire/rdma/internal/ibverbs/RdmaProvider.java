package io.rankwire.rdma.internal.ibverbs;

import io.rankwire.internal.hosting.HostedRank;
import io.rankwire.internal.os.Platform;
import io.rankwire.internal.settings.RdmaSettings;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.internal.topology.Machine;
import io.rankwire.rdma.internal.transport.NearestFirst;
import io.rankwire.rdma.internal.transport.RdmaTransport;
import io.rankwire.rdma.internal.verbs.Device;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportProvider;
import io.rankwire.spi.TransportUnavailableException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The {@code rdma} transport on this host's devices. */
public final class RdmaProvider implements TransportProvider {
    @Override
    public String name() {
        return "rdma";
    }

    @Override
    public int preference() {
        return 1500;
    }

    @Override
    public boolean confidential() {
        return false;
    }

    @Override
    public boolean onFabric() {
        return true;
    }

    @Override
    public List<String> describe(Map<String, String> settings) throws TransportUnavailableException {
        return RdmaTransport.describe(open(Settings.defaults().withAll(settings)));
    }

    @Override
    public Transport open(TransportContext context) throws TransportUnavailableException {
        Settings settings = Settings.defaults().withAll(context.settings());
        if (context.singleMachine()
                && !settings.get(TransportSettings.TRANSPORTS).demands(name())) {
            throw new TransportUnavailableException(
                    "a job on one machine stays off the network; name rdma in --transports to use it");
        }
        List<Device> devices = open(settings);
        if (devices.size() > 1 && !settings.isGiven(RdmaSettings.DEVICES))
            devices = NearestFirst.order(devices, Machine.local(), Machine.allowedCpus(), context);
        return RdmaTransport.open(context, devices, HostedRank.current() != null);
    }

    /** Opens the ports that the settings choose, of which there is at least one. */
    static List<Device> open(Settings settings) throws TransportUnavailableException {
        if (!Platform.LINUX) throw new TransportUnavailableException("it needs Linux");
        // Most hosts have no device, and need not load a library to learn that.
        if (!Files.isDirectory(Path.of("/sys/class/infiniband_verbs"))) throw noDevice();
        Library.require();
        return new PortSearch(settings).open();
    }

    static TransportUnavailableException noDevice() {
        return new TransportUnavailableException(
                "this host has no RDMA device; if it has an adapter, load its driver and"
                        + " ib_uverbs, install ibverbs-providers, and pass /dev/infiniband into any container");
    }
}
