package io.rankwire.internal.control;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A process's way to a {@link Lobby}. Its user polls for answers, and so can wait on any clock. Thread-safe. */
public final class LobbyLine implements AutoCloseable {
    private final Queue<Frame> answers = new ConcurrentLinkedQueue<>();
    private final Consumer<Frame> sender;

    /** {@code connection} makes what sends the frames, and has their answers {@link #deliver}ed. */
    public LobbyLine(Function<LobbyLine, Consumer<Frame>> connection) {
        sender = connection.apply(this);
    }

    public void send(Frame frame) {
        sender.accept(frame);
    }

    public void deliver(Frame answer) {
        answers.add(answer);
    }

    public @Nullable Frame poll() {
        return answers.poll();
    }

    @Override
    public void close() {
        if (sender instanceof LobbyLink link) link.close();
    }
}
