package io.rankwire.launcher.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.settings.Settings;
import io.rankwire.launcher.Library;
import io.rankwire.launcher.agent.LineChannel;
import io.rankwire.launcher.agent.Order;
import io.rankwire.launcher.hosts.Host;
import io.rankwire.launcher.program.Shipment;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.io.TempDir;

class RemoteAgentTest {
    private static final Duration LIMIT = Duration.ofSeconds(30);

    @TempDir
    Path folder;

    @RepeatedTest(10)
    void theEndOfAnotherHostsRankDoesNotOvertakeTheOrder() throws Exception {
        RemoteAgent agent = agentThatKeepsItsFirstFrame();
        var ended = new CountDownLatch(1);
        agent.start(frame -> ended.countDown());
        long startNs = System.nanoTime();
        while (!ended.await(10, TimeUnit.MICROSECONDS) && System.nanoTime() - startNs < LIMIT.toNanos()) {
            agent.send(Frame.of(Kind.DIED, 0, 0, "it exited"));
        }
        agent.finish();
        agent.awaitEnd();

        try (InputStream first = Files.newInputStream(folder.resolve("first"))) {
            var channel = new LineChannel(first, OutputStream.nullOutputStream());
            assertThat(channel.receive().kind()).isEqualTo(Kind.START);
        }
    }

    private RemoteAgent agentThatKeepsItsFirstFrame() throws IOException {
        var library = new Library(folder);
        for (Path jar : library.agentJars()) new ZipOutputStream(Files.newOutputStream(jar)).close();
        try (OutputStream hello = Files.newOutputStream(folder.resolve("hello"))) {
            new LineChannel(InputStream.nullInputStream(), hello).send(Frame.of(Kind.HELLO, -1, 0, library.build()));
        }
        // By its name it needs no keys.
        Path ssh = Files.writeString(
                folder.resolve("ssh"), "#!/bin/sh\ncd \"${0%/*}\" && cat hello && grep -m 1 ^@rankwire >first\n");
        assertThat(ssh.toFile().setExecutable(true)).isTrue();
        var login = Starter.login(List.of(ssh.toString()), Host.of("node2", 1), LIMIT);
        var job = new Order.Job(2, new byte[0], false, false, LIMIT, LIMIT, "", false, Map.of(), null, null, 1);
        var order = new Order(
                job,
                "node2",
                List.of(new Order.Rank(1, List.of(), new Order.Start(0, false, List.of(), Map.of()))),
                1,
                0,
                0,
                Order.ALL);
        return new RemoteAgent(
                "node2", new RemoteShell(login, "", false, library, LIMIT, Settings.defaults()), order, new Shipment());
    }
}
