package io.rankwire.launcher.agent;

import io.rankwire.internal.control.Callback;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.launcher.Library;
import io.rankwire.launcher.Signals;
import io.rankwire.launcher.TaskLimit;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/**
 * An agent on another host. It says which build it is, agrees on keys if it is told to, gets its order in a first {@code START} frame, then files, and
 * a second {@code START}. It ends with its channel.
 */
public final class AgentMain {
    /** The second argument for a channel that is not private. */
    public static final String ENCRYPT = "encrypt";

    /** The second argument for an agent whose input is only the token with which it dials {@code jrun}. */
    public static final String DIAL = "dial";

    private AgentMain() {}

    /** The first argument is the scratch folder. */
    public static void main(String[] args) throws IOException {
        TaskLimit.haltWhenReached();
        Channel channel = args.length > 1 && args[1].equals(DIAL)
                ? Channel.of(Callback.dial(new String(System.in.readAllBytes(), StandardCharsets.US_ASCII)))
                : new LineChannel(System.in, new FileOutputStream(FileDescriptor.out));
        channel.send(Frame.of(Kind.HELLO, -1, 0, Library.installed().build()));
        if (args.length > 1 && args[1].equals(ENCRYPT)) channel.encrypt();
        Frame first = channel.receive();
        if (first == null || first.kind() != Kind.START) return;
        Order order = Order.decode(first.body());
        try (var agent = new Agent(order, Path.of(args[0]), true, channel::send)) {
            // A scheduler may signal this process alone.
            Signals.onWarning(agent::signal);
            // The reaper ends the ranks of an agent that exits.
            SessionWatch.start(
                    order.job().hostTimeout(), () -> channel.send(Frame.of(Kind.ALIVE, -1, 0)), () -> System.exit(1));
            for (Frame frame = channel.receive(); frame != null; frame = channel.receive()) agent.accept(frame);
        }
    }
}
