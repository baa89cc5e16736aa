package io.rankwire.internal.control;

import io.rankwire.internal.settings.Encryption;
import io.rankwire.internal.settings.Endpoint;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.internal.status.Report;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * How {@code jrun status} and {@code jrun --join} find the jobs of their user on this host.
 *
 * <p>The process that watches a job holds open a private file which has no name any more. Linux lets only that user
 * reach it through {@code /proc}, and it goes with the process however that ends. It has three lines: the job's number,
 * a token and a description.
 */
public final class Beacon {
    private static final String PREFIX = "rankwire-job-";
    private static final int CONNECT_TIMEOUT_MS = 10_000;
    private static final int REPORT_TIMEOUT_MS = 20_000;

    private final long number;
    private final Token token;
    private final Encryption tls;
    private final String description;

    private Beacon(long number, Token token, Encryption tls, String description) {
        this.number = number;
        this.token = token;
        this.tls = tls;
        this.description = description;
    }

    /**
     * Makes a job findable until the result is closed.
     *
     * @param number the process id by which the user knows it
     */
    public static Closeable light(long number, Listener listener, String description) throws IOException {
        Path file = Files.createTempFile(PREFIX, "");
        FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
        String text = number + "\n" + listener.localToken().text() + "\n" + Report.printable(description);
        Channels.newOutputStream(channel).write(text.getBytes(StandardCharsets.UTF_8));
        return channel;
    }

    /** The jobs of this process's user on this host. */
    public static List<Beacon> find() {
        Optional<String> user = ProcessHandle.current().info().user();
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().user().equals(user))
                .flatMap(process -> heldBy(process).stream())
                .sorted(Comparator.comparingLong(Beacon::number))
                .toList();
    }

    /** The job at {@code RANKWIRE_COORDINATOR}. */
    public static Beacon at(Endpoint coordinator, Settings settings) throws IOException {
        var token = new Token(Bootstraps.secret(settings), coordinator.port(), List.of(coordinator.host()));
        return new Beacon(0, token, settings.get(TransportSettings.TLS), "");
    }

    public long number() {
        return number;
    }

    public String description() {
        return description;
    }

    public byte[] secret() {
        return token.secret();
    }

    /** A link to the job's lobby, which passes its answers to {@code receiver}. */
    public LobbyLink lobby(Settings settings, Consumer<Frame> receiver) {
        return new LobbyLink(token, settings, receiver);
    }

    /** Where the job's ranks are. */
    public String ask() throws IOException {
        var address = new InetSocketAddress(InetAddress.getByName(token.hosts().getFirst()), token.port());
        try (Link link = Link.dial(address, token.secret(), tls, CONNECT_TIMEOUT_MS)) {
            link.giveUpAfter(REPORT_TIMEOUT_MS);
            link.send(Frame.of(Frame.Kind.REPORT, -1, 0));
            Frame answer = link.receive();
            if (answer == null) throw new IOException("it has ended, or is stopped");
            return answer.text();
        }
    }

    private static List<Beacon> heldBy(ProcessHandle process) {
        List<Beacon> found = new ArrayList<>();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc", Long.toString(process.pid()), "fd"))) {
            descriptors.forEach(descriptor -> read(descriptor).ifPresent(found::add));
        } catch (IOException | UncheckedIOException ended) {
            // Or it is not ours to look into.
        }
        return found;
    }

    private static Optional<Beacon> read(Path descriptor) {
        try {
            String target = Files.readSymbolicLink(descriptor).toString();
            if (!target.matches("(?s).*/" + PREFIX + "\\d+ \\(deleted\\)")) return Optional.empty();
            String[] lines = Files.readString(descriptor).split("\n", 3);
            if (lines.length < 3) return Optional.empty();
            return Optional.of(
                    new Beacon(Long.parseLong(lines[0]), Token.parse(lines[1]), Encryption.BETWEEN_MACHINES, lines[2]));
        } catch (IOException | IllegalArgumentException closedOrForeign) {
            return Optional.empty();
        }
    }
}
