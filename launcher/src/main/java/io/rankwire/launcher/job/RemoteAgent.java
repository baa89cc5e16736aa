package io.rankwire.launcher.job;

import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.control.Outbox;
import io.rankwire.launcher.Tools;
import io.rankwire.launcher.agent.LineChannel;
import io.rankwire.launcher.agent.Order;
import io.rankwire.launcher.program.Shipment;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An agent on another host, at the far end of one {@code ssh} or {@code srun}. */
public final class RemoteAgent implements AgentHandle {
    private static final int KEPT_ERROR_LINES = 8;
    private static final int INPUT_BYTES = 64 << 10;

    private final String host;
    private final RemoteShell shell;
    private final Order order;
    private final Shipment shipment;
    private final Deque<String> errors = new ArrayDeque<>();
    private final Semaphore inputCredit = new Semaphore(1);
    private @Nullable Process process;
    private @Nullable Outbox outbox;
    private volatile boolean greeted;
    private volatile boolean running;
    private volatile boolean finished;

    public RemoteAgent(String host, RemoteShell shell, Order order, Shipment shipment) {
        this.host = host;
        this.shell = shell;
        this.order = order;
        this.shipment = shipment;
    }

    @Override
    public void start(Consumer<Frame> receiver) {
        try {
            List<String> command = shell.command(host);
            var builder = new ProcessBuilder(Tools.inOwnSession(command));
            // These would confine the agent, and so all its ranks, to one task's share of the node.
            builder.environment()
                    .keySet()
                    .removeAll(List.of("SLURM_CPUS_PER_TASK", "SRUN_CPUS_PER_TASK", "SLURM_TRES_PER_TASK"));
            // Slurm would pass them on in the clear, and the order holds them.
            builder.environment().keySet().removeIf(name -> name.startsWith("RANKWIRE_"));
            Process started = builder.start();
            process = started;
            var channel = new LineChannel(started.getInputStream(), started.getOutputStream());
            outbox = new Outbox(channel::send, () -> closeInput(started));
            Daemons.start("jrun-" + host, () -> converse(started, channel, receiver));
            Daemons.start("jrun-launch-timeout", () -> {
                if (!Daemons.sleep(shell.launchTimeout().toMillis()) || greeted) return;
                receiver.accept(
                        broken("no answer within " + shell.launchTimeout().toSeconds() + " s (--launch-timeout)"));
            });
        } catch (IOException e) {
            receiver.accept(broken(e.toString()));
        }
    }

    @Override
    public void send(Frame frame) {
        // No frame may overtake the order. Until then there is no rank, and each hears of earlier ends when it joins.
        if (frame.kind() == Kind.STOP && !running) finish();
        else if (running && outbox != null) outbox.send(frame);
    }

    @Override
    public void finish() {
        finished = true;
        if (outbox != null) outbox.finish();
        if (process != null && !greeted) process.toHandle().destroy();
    }

    @Override
    public void awaitEnd() {
        if (process == null) return;
        try {
            if (!process.waitFor(order.job().grace().plusSeconds(greeted ? 5 : 0))) process.destroyForcibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void converse(Process started, LineChannel channel, Consumer<Frame> receiver) {
        Thread errorReader = Daemons.start("jrun-errors", () -> readErrors(started));
        String cause;
        try {
            writeScript(started);
            Frame hello = channel.receive();
            if (hello != null) {
                greeted = true;
                String build = shell.library().build();
                if (!hello.text().equals(build)) {
                    throw new IOException("it has Rankwire " + hello.text() + ", and this host has " + build
                            + "; install the same one, or use --stage");
                }
                if (!shell.isSsh()) channel.encrypt();
                Daemons.start("jrun-ship", () -> ship(channel, receiver));
                for (Frame frame = channel.receive(); frame != null; frame = channel.receive()) {
                    if (frame.kind() == Kind.INPUT) inputCredit.release();
                    else if (frame.kind() == Kind.READY) forwardInput(channel);
                    else if (frame.kind() != Kind.ALIVE) receiver.accept(frame);
                }
            }
            cause = greeted ? "the connection was lost" : "cannot start an agent";
            Daemons.join(errorReader, 1_000);
        } catch (IOException e) {
            cause = String.valueOf(e.getMessage());
        }
        receiver.accept(broken(cause));
    }

    private void writeScript(Process started) throws IOException {
        byte[] script = shell.script().getBytes(StandardCharsets.UTF_8);
        try {
            OutputStream input = started.getOutputStream();
            input.write(script);
            input.flush();
        } catch (IOException loginFailed) {
            // Its standard error says why.
        }
    }

    private void ship(LineChannel channel, Consumer<Frame> receiver) {
        try {
            channel.send(new Frame(Kind.START, -1, 0, order.encode()));
            shipment.send(channel::send);
            running = true;
            if (!finished) channel.send(Frame.of(Kind.START, -1, 0));
        } catch (IOException e) {
            receiver.accept(broken("cannot ship " + e.getMessage()));
        }
    }

    /** One piece at a time, so that input which rank 0 does not read never blocks the channel. */
    private void forwardInput(LineChannel channel) {
        if (order.ranks().getFirst().rank() != 0) return;
        Daemons.start("jrun-input", () -> {
            byte[] buffer = new byte[INPUT_BYTES];
            for (int bytes = 0; bytes >= 0; ) {
                inputCredit.acquireUninterruptibly();
                try {
                    bytes = System.in.read(buffer);
                } catch (IOException unreadable) {
                    bytes = -1;
                }
                channel.send(new Frame(Kind.INPUT, 0, 0, Arrays.copyOf(buffer, Math.max(bytes, 0))));
            }
        });
    }

    private void readErrors(Process started) {
        try (var reader = started.errorReader()) {
            for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                synchronized (errors) {
                    if (errors.size() == KEPT_ERROR_LINES) errors.remove();
                    if (!line.isBlank()) errors.add(line.strip());
                }
            }
        } catch (IOException ended) {
            // What was read is all there is.
        }
    }

    private Frame broken(String cause) {
        synchronized (errors) {
            return Frame.of(Kind.BROKEN, -1, 0, errors.isEmpty() ? cause : cause + ": " + String.join("\n  ", errors));
        }
    }

    private static void closeInput(Process started) {
        try {
            started.getOutputStream().close();
        } catch (IOException ended) {
            // Then there is nobody left to tell.
        }
    }
}
