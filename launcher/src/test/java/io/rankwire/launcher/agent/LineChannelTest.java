package io.rankwire.launcher.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.Frame.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.Base64;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class LineChannelTest {
    @Test
    void anEncryptedChannelHidesItsFramesAndRefusesOneThatIsRepeated() throws Exception {
        Pipe down = Pipe.open();
        Pipe up = Pipe.open();
        OutputStream wire = Channels.newOutputStream(down.sink());
        var seen = new ByteArrayOutputStream();
        var tap = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                seen.write(value);
                wire.write(value);
            }
        };
        var jrun = new LineChannel(Channels.newInputStream(up.source()), tap);
        var agent = new LineChannel(Channels.newInputStream(down.source()), Channels.newOutputStream(up.sink()));
        var agreeing = new FutureTask<>(() -> {
            agent.encrypt();
            return true;
        });
        Thread.ofPlatform().daemon().start(agreeing);
        jrun.encrypt();
        assertThat(agreeing.get()).isTrue();

        seen.reset();
        jrun.send(Frame.of(Kind.START, -1, 0, "the order"));
        agent.send(Frame.of(Kind.READY, -1, 0, "the answer"));
        assertThat(agent.receive().text()).isEqualTo("the order");
        assertThat(jrun.receive().text()).isEqualTo("the answer");
        String line = seen.toString(ISO_8859_1).strip();
        assertThat(new String(Base64.getDecoder().decode(line.substring(line.indexOf(' ') + 1)), ISO_8859_1))
                .doesNotContain("order");

        wire.write(seen.toByteArray());
        assertThatThrownBy(agent::receive).hasMessageContaining("changed on its way");
    }
}
