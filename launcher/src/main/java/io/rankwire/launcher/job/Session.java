package io.rankwire.launcher.job;

import io.rankwire.internal.control.Callback;
import io.rankwire.internal.control.Link;
import io.rankwire.launcher.Tools;
import io.rankwire.launcher.agent.Channel;
import io.rankwire.launcher.agent.LineChannel;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A running {@link Starter}, and the way to the agent at its far end: its pipes, or else a call back. */
final class Session {
    final Process process;
    private final RemoteShell shell;
    private final @Nullable Callback callback;

    Session(RemoteShell shell) throws IOException {
        this.shell = shell;
        List<String> command = new ArrayList<>(shell.starter().command());
        if (shell.starter().streams() != Starter.Streams.NONE) {
            callback = null;
            process = start(command);
            return;
        }
        var port = new Callback(shell.settings());
        callback = port;
        // Only its owner can read it, whereas all can read a command line. It removes itself as it starts.
        Path script = Files.createTempFile(Path.of("").toAbsolutePath(), ".jrun-", ".sh");
        script.toFile().deleteOnExit();
        Files.writeString(script, "rm -f -- \"$0\"\n" + shell.script(port.token()));
        command.add(script.toString());
        process = start(command);
        var _ = process.onExit().thenRun(port::giveUp);
    }

    /** Starts the agent. The channel is null, or at its end, if that failed. */
    @Nullable
    Channel open() throws IOException {
        if (callback != null) {
            Link link = callback.await();
            return link == null ? null : Channel.of(link);
        }
        byte[] script = shell.script("").getBytes(StandardCharsets.UTF_8);
        OutputStream input = process.getOutputStream();
        try {
            input.write(script);
            input.flush();
        } catch (IOException loginFailed) {
            // Its standard error says why.
        }
        return new LineChannel(process.getInputStream(), input);
    }

    /** Ends the agent's input, upon which it cleans up and exits. */
    void hangUp() {
        if (callback != null) callback.close();
        try {
            process.getOutputStream().close();
        } catch (IOException ended) {
            // Then there is nobody left to tell.
        }
    }

    private Process start(List<String> command) throws IOException {
        var builder = new ProcessBuilder(Tools.inOwnSession(command));
        shell.starter().clean(builder.environment());
        return builder.start();
    }
}
