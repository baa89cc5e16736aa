package io.rankwire.internal.transport;

import io.rankwire.internal.settings.Encryption;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportFilter;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.spi.TransportProvider;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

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

    private static final String SERVICES = "META-INF/services/io.rankwire.spi.TransportProvider";

    /** As {@code jrun} names its own jars, and how those of their dependencies begin. */
    private static final List<String> OWN_JARS = List.of(
            "rankwire-core.jar",
            "rankwire-simulator.jar",
            "rankwire-mpi-",
            "rankwire-transport-netty.jar",
            "rankwire-transport-aeron.jar",
            "rankwire-transport-rdma.jar",
            "netty-",
            "aeron-",
            "agrona");

    private static final boolean MAY_BE_LISTED = mayBeListed();

    private Providers() {}

    public static List<TransportProvider> installed() {
        List<TransportProvider> providers = new ArrayList<>();
        if (MAY_BE_LISTED) {
            for (var provider : ServiceLoader.load(TransportProvider.class, Providers.class.getClassLoader()))
                providers.add(provider);
        }
        if (!Providers.class.getModule().isNamed()) addUnlisted(providers);
        return providers;
    }

    /** Whether another transport than {@link #OWN} may be there. Looking in Netty's and Aeron's jars takes a rank 15 ms. */
    private static boolean mayBeListed() {
        if (Providers.class.getModule().isNamed()
                || !ClassLoader.getSystemClassLoader().equals(Providers.class.getClassLoader())) return true;
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            var file = new File(entry.isEmpty() ? "." : entry);
            if (file.isFile() ? !isOwnJar(file.getName()) && mayList(file) : new File(file, SERVICES).exists())
                return true;
        }
        return false;
    }

    private static boolean isOwnJar(String name) {
        for (String start : OWN_JARS) {
            if (name.startsWith(start)) return true;
        }
        return false;
    }

    private static boolean mayList(File file) {
        try (var jar = new JarFile(file, false)) {
            Manifest manifest = jar.getManifest();
            return jar.getEntry(SERVICES) != null
                    || (manifest != null && manifest.getMainAttributes().getValue("Class-Path") != null);
        } catch (IOException e) {
            return true;
        }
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

    /** Whether {@link #checkNames} would pass with no provider at all. */
    public static boolean namesOnlyStandard(Settings settings) {
        return STANDARD.containsAll(settings.get(TransportSettings.TRANSPORTS).names());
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
