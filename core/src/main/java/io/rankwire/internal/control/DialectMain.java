package io.rankwire.internal.control;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.security.CodeSource;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Finds out whether a program's {@code mpi} package has its own way to call the main method. */
final class DialectMain {
    private DialectMain() {}

    /**
     * A static method that takes the main method, the constructor or null, and the arguments. Null unless the class itself
     * uses a dialect that has one.
     */
    static @Nullable Method callerFor(Class<?> program) {
        try {
            if (!new String(fileOf(program), ISO_8859_1).contains("mpi/MPI")) return null;
            Method caller = Class.forName("mpi.BareMain", false, program.getClassLoader())
                    .getDeclaredMethod("call", Method.class, Constructor.class, String[].class);
            return caller.trySetAccessible() ? caller : null; // It is closed on the module path.
        } catch (IOException | URISyntaxException | ReflectiveOperationException notSuchAProgram) {
            return null;
        }
    }

    /** Straight from the class's folder or jar: a class loader would search all the JDK's modules first. */
    private static byte[] fileOf(Class<?> type) throws IOException, URISyntaxException {
        String name = type.getName().replace('.', '/').concat(".class");
        CodeSource source = type.getProtectionDomain().getCodeSource();
        if (source == null
                || source.getLocation() == null
                || !source.getLocation().getProtocol().equals("file")) throw new IOException(name);
        var place = new File(source.getLocation().toURI().getPath());
        if (place.isDirectory()) {
            try (InputStream in = new FileInputStream(new File(place, name))) {
                return in.readAllBytes();
            }
        }
        try (var jar = new ZipFile(place)) {
            ZipEntry entry = jar.getEntry(name);
            if (entry == null) throw new IOException(name);
            return jar.getInputStream(entry).readAllBytes();
        }
    }
}
