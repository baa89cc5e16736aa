package io.rankwire.internal.hosting;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** The classes of which each hosted rank gets a copy. Each is read and rewritten once for all ranks. Thread-safe. */
public final class ClassPath {
    /** With the API's own package, these are the library, which all ranks share. */
    private static final List<String> LIBRARY = List.of(
            "io.rankwire.internal.",
            "io.rankwire.io.",
            "io.rankwire.cuda.",
            "io.rankwire.spi.",
            "io.rankwire.transport.",
            "io.rankwire.rdma.",
            "io.rankwire.simulator.");

    private static final String API = "io.rankwire.";

    private final URLClassLoader finder;
    private final Redirection redirection;
    private final Map<String, Optional<Entry>> entries = new HashMap<>();

    /** A class file, where it came from, and the manifest of its jar. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Entry(byte[] bytes, CodeSource source, @Nullable Manifest manifest) {}

    /** This JVM's class path. With {@code ownClock}, its classes ask their rank for {@link System#nanoTime}. */
    public ClassPath(boolean ownClock) throws IOException {
        String[] paths = System.getProperty("java.class.path").split(File.pathSeparator, -1);
        URL[] urls = new URL[paths.length];
        for (int i = 0; i < urls.length; i++)
            urls[i] = new File(paths[i]).getCanonicalFile().toURI().toURL();
        finder = new URLClassLoader(urls, null);
        redirection = new Redirection(ownClock);
    }

    /** Null for a class that all ranks share, or that does not exist. */
    @Nullable
    Entry find(String name) throws IOException {
        if (name.startsWith("java.") || isLibrary(name)) return null;
        synchronized (this) {
            Optional<Entry> entry = entries.get(name);
            if (entry == null) {
                entry = Optional.ofNullable(read(name));
                entries.put(name, entry);
            }
            return entry.orElse(null);
        }
    }

    private static boolean isLibrary(String name) {
        if (!name.startsWith(API)) return false;
        for (String prefix : LIBRARY) {
            if (name.startsWith(prefix)) return true;
        }
        return name.indexOf('.', API.length()) < 0;
    }

    private @Nullable Entry read(String name) throws IOException {
        String file = name.replace('.', '/').concat(".class");
        URL url = isBeneathClassPath(name) ? null : finder.findResource(file);
        if (url == null) return null;
        URLConnection connection = url.openConnection();
        byte[] bytes;
        try (InputStream in = connection.getInputStream()) {
            bytes = redirection.apply(in.readAllBytes());
        }
        if (connection instanceof JarURLConnection jar) {
            return new Entry(
                    bytes, new CodeSource(jar.getJarFileURL(), jar.getJarEntry().getCodeSigners()), jar.getManifest());
        }
        String up =
                "./".concat("../".repeat(name.length() - name.replace(".", "").length()));
        URL folder = URI.create(url.toString()).resolve(up).toURL();
        return new Entry(bytes, new CodeSource(folder, (CodeSigner[]) null), null);
    }

    /** The JDK's, or on {@code -Xbootclasspath/a}, which is how a user has all ranks share a jar. */
    private static boolean isBeneathClassPath(String name) {
        try {
            ClassLoader.getPlatformClassLoader().loadClass(name);
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
