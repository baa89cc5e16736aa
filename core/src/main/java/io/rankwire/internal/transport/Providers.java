package io.rankwire.internal.transport;

import io.rankwire.internal.settings.Encryption;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportFilter;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.spi.TransportProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;

/** Finds the transports on the class path or module path. */
public final class Providers {
    /** Names that are right even when their module is absent. */
    private static final List<String> STANDARD = List.of("shm", "tcp", "aeron", "rdma", "sim");

    /** A shaded jar keeps only one module's list of services, unless its build is told to merge them. */
    private static final List<String> OWN = List.of(
            "io.rankwire.internal.transport.shm.ShmProvider",
            "io.rankwire.transport.netty.TcpProvider",
            "io.rankwire.transport.aeron.AeronProvider",
            "io.rankwire.rdma.internal.ibverbs.RdmaProvider",
            "io.rankwire.simulator.internal.sim.SimProvider");

    private Providers() {}

    public static List<TransportProvider> installed() {
        List<TransportProvider> providers = new ArrayList<>();
        for (var provider : ServiceLoader.load(TransportProvider.class, Providers.class.getClassLoader())) {
            providers.add(provider);
        }
        if (!Providers.class.getModule().isNamed()) addUnlisted(providers);
        return providers;
    }

    private static void addUnlisted(List<TransportProvider> providers) {
        List<String> unlisted = new ArrayList<>(OWN);
        for (TransportProvider provider : providers)
            unlisted.remove(provider.getClass().getName());
        for (String name : unlisted) {
            Class<?> type = Class.forName(Providers.class.getModule(), name);
            if (type == null) continue;
            try {
                providers.add(type.asSubclass(TransportProvider.class)
                        .getConstructor()
                        .newInstance());
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("cannot make " + name, e);
            }
        }
    }

    /** Throws if the settings name a transport that does not exist. */
    public static void checkNames(List<TransportProvider> providers, Settings settings) {
        Set<String> known = new TreeSet<>(STANDARD);
        for (TransportProvider provider : providers) known.add(provider.name());
        for (String name : settings.get(TransportSettings.TRANSPORTS).names()) {
            if (!known.contains(name)) {
                throw new IllegalArgumentException(TransportSettings.TRANSPORTS.variable() + ": there is no transport '"
                        + name + "'; the transports are " + String.join(", ", known));
            }
        }
    }

    /** Why the settings rule a transport out, or an empty string if they do not. */
    public static String exclusion(TransportProvider provider, Settings settings, boolean severalMachines) {
        TransportFilter filter = settings.get(TransportSettings.TRANSPORTS);
        if (!filter.allows(provider.name())) {
            return "left out by " + TransportSettings.TRANSPORTS.variable() + "="
                    + settings.text(TransportSettings.TRANSPORTS);
        }
        if (provider.confidential()) return "";
        Encryption encryption = settings.get(TransportSettings.TLS);
        if (encryption == Encryption.ALWAYS) return "left out, as it cannot encrypt";
        if (!encryption.covers(severalMachines) || provider.onFabric() || filter.demands(provider.name())) return "";
        return "not used between machines, as it cannot encrypt; name it in " + TransportSettings.TRANSPORTS.variable()
                + " (--transports), or set " + TransportSettings.TLS.variable() + "=false (--no-tls)";
    }
}
