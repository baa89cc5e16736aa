package io.rankwire.launcher.job;

import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.Frame;
import io.rankwire.launcher.Entropy;
import io.rankwire.launcher.TaskLimit;
import io.rankwire.launcher.agent.Agent;
import io.rankwire.launcher.agent.Order;
import io.rankwire.launcher.program.Shipment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An agent inside {@code jrun}, for this machine. */
public final class LocalAgent implements AgentHandle {
    private final Order order;
    private final Shipment shipment;
    private @Nullable Agent agent;
    private @Nullable Thread closer;

    public LocalAgent(Order order, Shipment shipment) {
        this.order = order;
        this.shipment = shipment;
    }

    @Override
    public void start(Consumer<Frame> receiver) {
        try {
            agent = new Agent(order, newScratch(), false, receiver);
            shipment.send(agent::accept);
            agent.accept(Frame.of(Frame.Kind.START, -1, 0));
        } catch (IOException | OutOfMemoryError e) {
            receiver.accept(Frame.of(Frame.Kind.BROKEN, -1, 0, TaskLimit.explain(e.toString())));
        }
    }

    /** As {@code Files.createTempDirectory}, without its {@code SecureRandom}. */
    private static Path newScratch() throws IOException {
        Path folder = Path.of(
                System.getProperty("java.io.tmpdir"),
                "rankwire-".concat(HexFormat.of().formatHex(Entropy.bytes(Long.BYTES))));
        try {
            return Files.createDirectory(
                    folder.toAbsolutePath(),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException e) {
            throw new IOException("cannot make a temporary folder (" + e + "); set TMPDIR to a folder with room", e);
        }
    }

    @Override
    public void send(Frame frame) {
        if (agent != null) agent.accept(frame);
    }

    @Override
    public void finish() {
        if (agent != null && closer == null) closer = Daemons.start("jrun-close", agent::close);
    }

    @Override
    public void awaitEnd() {
        if (closer != null) Daemons.join(closer, order.job().grace().toMillis() + 10_000);
    }
}
