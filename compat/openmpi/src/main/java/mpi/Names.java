package mpi;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankwire.Codec;
import io.rankwire.Communicator;
import io.rankwire.Job;
import io.rankwire.mpi.internal.ErrorClass;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The names under which ranks publish their ports. Thread-safe.
 *
 * <p>Each is a file in the user's cache folder that only the user can read, named by the service and the publisher's
 * family of jobs. Its lines are the publisher's host, its process and the port. A job of several hosts may not share that
 * folder, so there the publisher also sends each rank a notice.
 */
final class Names {
    /** How long a notice may lag behind a later message that took another way. */
    private static final long LAG_NS = 1_000_000_000;

    private static final long LOOK_NS = 5_000_000;

    private final String host;
    private final long family;
    private final @Nullable Communicator notices;
    private final Map<String, String> noticed = new HashMap<>();
    private final Set<String> published = new HashSet<>();

    /** All ranks call this together. */
    Names(Job job, long family) {
        this.family = family;
        host = job.hostName();
        notices = job.localSize() < job.world().size() ? job.world().dup() : null;
    }

    synchronized void publish(String service, String port) {
        ErrorClass.ARG.require(
                service != null && port != null && !port.isBlank(), "the service or the port is missing");
        try {
            Path folder = Files.createDirectories(folder());
            var _ = find("*-*.*"); // Removes what killed publishers have left.
            Path draft = Files.createTempFile(folder, "draft", "");
            Files.write(
                    draft, List.of(host, Long.toString(ProcessHandle.current().pid()), port.trim()));
            Files.move(draft, fileOf(service), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw ErrorClass.SERVICE.fault(
                    "cannot publish " + service + ": " + e + "; set XDG_CACHE_HOME to another folder");
        }
        published.add(service);
        announce(service, port.trim());
    }

    synchronized void unpublish(String service) {
        ErrorClass.SERVICE.require(published.remove(service), "this rank has not published " + service);
        remove(service);
        announce(service, "");
    }

    /** One of this family comes before those of the user's other jobs, and of those the latest. */
    synchronized String lookUp(String service) {
        ErrorClass.ARG.require(service != null, "the service is null");
        try {
            for (long startNs = System.nanoTime(); ; LockSupport.parkNanos(LOOK_NS)) {
                String port = noticed(service);
                if (port == null) port = find(fileOf(service).getFileName().toString());
                if (port == null) port = find(stemOf(service) + ".*");
                if (port != null) return port;
                if (notices == null || System.nanoTime() - startNs > LAG_NS)
                    throw ErrorClass.NAME.fault(service + " is not published in this job, nor in " + folder());
            }
        } catch (IOException e) {
            throw ErrorClass.NAME.fault("cannot look up " + service + ": " + e);
        }
    }

    synchronized void close() {
        published.forEach(this::remove);
    }

    private void announce(String service, String port) {
        for (int rank = 0; notices != null && rank < notices.size(); rank++)
            notices.sendAsync(port + "\n" + service, Codec.STRING, rank, 0);
    }

    private @Nullable String noticed(String service) {
        while (notices != null && notices.tryProbe(Communicator.ANY_SOURCE, 0).isPresent()) {
            String[] notice = notices.recv(Codec.STRING, Communicator.ANY_SOURCE, 0)
                    .value()
                    .split("\n", 2);
            if (notice[0].isEmpty()) noticed.remove(notice[1]);
            else noticed.put(notice[1], notice[0]);
        }
        return noticed.get(service);
    }

    /** The port in the latest of some files whose publisher may be alive. Deletes the others. */
    private @Nullable String find(String glob) throws IOException {
        if (!Files.isDirectory(folder())) return null;
        String port = null;
        long latest = Long.MIN_VALUE;
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder(), glob)) {
            for (Path file : files) {
                try {
                    long time = Files.getLastModifiedTime(file).toMillis();
                    List<String> lines = Files.readAllLines(file);
                    if (lines.size() != 3 || !lines.get(1).matches("\\d{1,18}")) continue;
                    if (lines.get(0).equals(host)
                            && ProcessHandle.of(Long.parseLong(lines.get(1))).isEmpty()) {
                        Files.delete(file);
                    } else if (time > latest) {
                        latest = time;
                        port = lines.get(2);
                    }
                } catch (NoSuchFileException withdrawn) {
                    // It was there when the folder was read.
                }
            }
        }
        return port;
    }

    private void remove(String service) {
        try {
            Files.deleteIfExists(fileOf(service));
        } catch (IOException e) {
            throw ErrorClass.SERVICE.fault("cannot unpublish " + service + ": " + e);
        }
    }

    private Path fileOf(String service) {
        return folder().resolve(stemOf(service) + "." + Long.toHexString(family));
    }

    private static String stemOf(String service) {
        return UUID.nameUUIDFromBytes(service.getBytes(UTF_8)).toString();
    }

    private static Path folder() {
        String cache = System.getenv("XDG_CACHE_HOME");
        Path base =
                cache == null || cache.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(cache);
        return base.resolve("rankwire").resolve("names");
    }
}
