package io.rankwire.launcher.job;

import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.control.Outbox;
import io.rankwire.launcher.TaskLimit;
import io.rankwire.launcher.agent.Channel;
import io.rankwire.launcher.agent.Order;
import io.rankwire.launcher.program.Shipment;
import java.io.IOException;
import java.io.PushbackInputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An agent on another host, at the far end of a {@link Session}. */
public final class RemoteAgent implements AgentHandle {
    private static final int KEPT_ERROR_LINES = 8;
    private static final int INPUT_BYTES = 64 << 10;
    private static final PushbackInputStream INPUT = new PushbackInputStream(System.in, INPUT_BYTES);

    private final String host;
    private final RemoteShell shell;
    private final Order order;
    private final Shipment shipment;
    private final Deque<String> errors = new ArrayDeque<>();
    private final Semaphore inputCredit = new Semaphore(0);
    private @Nullable Session session;
    private volatile @Nullable Outbox outbox;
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
            var started = new Session(shell);
            session = started;
            Daemons.start("jrun-" + host, () -> converse(started, receiver));
            Daemons.start("jrun-launch-timeout", () -> {
                if (!Daemons.sleep(shell.launchTimeout().toMillis()) || greeted) return;
                receiver.accept(
                        broken("no answer within " + shell.launchTimeout().toSeconds() + " s (--launch-timeout)"));
            });
        } catch (IOException | OutOfMemoryError e) {
            receiver.accept(broken(TaskLimit.explain(e.toString())));
        }
    }

    @Override
    public void send(Frame frame) {
        // No frame may overtake the order. Until then there is no rank, and each hears of earlier ends when it joins.
        if (!running) {
            if (frame.kind() == Kind.STOP) finish();
            return;
        }
        Objects.requireNonNull(outbox).send(frame);
    }

    @Override
    public void finish() {
        finished = true;
        Outbox sender = outbox;
        if (sender != null) sender.finish();
        if (session != null && !greeted) session.process.toHandle().destroy();
    }

    @Override
    public void awaitEnd() {
        if (session == null) return;
        Process process = session.process;
        try {
            if (!process.waitFor(order.job().grace().plusSeconds(greeted ? 5 : 0))) process.destroyForcibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void converse(Session started, Consumer<Frame> receiver) {
        Thread errorReader = Daemons.start("jrun-errors", () -> readErrors(started.process));
        String cause;
        try {
            Channel channel = started.open();
            Frame hello = channel == null ? null : channel.receive();
            if (channel != null && hello != null) {
                greeted = true;
                var sender = new Outbox(channel::send, started::hangUp);
                outbox = sender;
                if (finished) sender.finish();
                String build = shell.library().build();
                if (!hello.text().equals(build)) {
                    throw new IOException("it has Rankwire " + hello.text() + ", and this host has " + build
                            + "; install the same one, or use --stage");
                }
                if (shell.starter().streams() == Starter.Streams.PLAIN) channel.encrypt();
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

    private void ship(Channel channel, Consumer<Frame> receiver) {
        try {
            channel.send(new Frame(Kind.START, -1, 0, order.encode()));
            shipment.send(channel::send);
            running = true;
            if (!finished) channel.send(Frame.of(Kind.START, -1, 0));
        } catch (IOException e) {
            receiver.accept(broken("cannot ship " + e.getMessage()));
        }
    }

    /** One piece for each request, so that input which rank 0 does not read is left, and never blocks the channel. */
    private void forwardInput(Channel channel) {
        if (!order.starts(0)) return;
        Daemons.start("jrun-input", () -> {
            byte[] buffer = new byte[INPUT_BYTES];
            for (int bytes = 0; bytes >= 0; ) {
                inputCredit.acquireUninterruptibly();
                bytes = readInput(buffer);
                channel.send(new Frame(Kind.INPUT, 0, 0, Arrays.copyOf(buffer, Math.max(bytes, 0))));
            }
        });
    }

    /** Returns -1 at the end of the input, or of this agent. What arrives after that is for the job's next attempt. */
    private int readInput(byte[] buffer) {
        synchronized (INPUT) {
            try {
                int bytes = finished ? -1 : INPUT.read(buffer, 0, Math.clamp(INPUT.available(), 1, buffer.length));
                if (!finished) return bytes;
                if (bytes > 0) INPUT.unread(buffer, 0, bytes);
            } catch (IOException unreadable) {
                // That is its end.
            }
            return -1;
        }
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
            String said = errors.isEmpty() ? cause : cause + ": " + String.join("\n  ", errors);
            String remedy = shell.starter().remedy();
            return Frame.of(Kind.BROKEN, -1, 0, greeted || remedy.isEmpty() ? said : said + "\n  " + remedy);
        }
    }
}
