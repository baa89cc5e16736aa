package io.rankwire.launcher.program;

import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.transport.Providers;
import io.rankwire.launcher.LaunchException;
import io.rankwire.spi.TransportProvider;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** Refuses a misspelt transport before any rank starts. */
public final class TransportNames {
    private TransportNames() {}

    /** A program may bring transports of its own, so its paths are searched for any name but the standard ones. */
    public static void check(Settings settings, Program program) throws IOException {
        if (Providers.namesOnlyStandard(settings)) return;
        List<URL> paths = new ArrayList<>();
        for (Path path : program.paths()) paths.add(path.toUri().toURL());
        try (var loader = new URLClassLoader(paths.toArray(new URL[0]), TransportNames.class.getClassLoader())) {
            List<TransportProvider> providers = new ArrayList<>();
            ServiceLoader.load(TransportProvider.class, loader).forEach(providers::add);
            Providers.checkNames(providers, settings);
        } catch (IllegalArgumentException e) {
            throw LaunchException.usage(String.valueOf(e.getMessage()));
        }
    }
}
