package io.rankwire.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.control.Arrival;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.Guest;
import io.rankwire.internal.control.Lobby.Word;
import io.rankwire.internal.control.LobbyLine;
import io.rankwire.internal.control.PortLobby;
import io.rankwire.internal.progress.SystemScheduler;
import io.rankwire.internal.settings.Settings;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class LobbyVisitorTest {
    private static Guest guest(long id) {
        return new Guest(id, Arrival.alone(Arrival.ANYWHERE), 1, "", "");
    }

    @Test
    void anInterruptEndsTheWaitWhileTheLobbyIsOutOfReach() {
        var line = new LobbyLine(own -> _ -> own.deliver(Word.BROKEN.frame(new byte[0])));
        long longNs = TimeUnit.SECONDS.toNanos(10);
        Thread.currentThread().interrupt();
        try {
            assertThat(new LobbyVisitor(line, new SystemScheduler(true)).await(guest(1), longNs, longNs, longNs))
                    .isNull();
        } finally {
            Thread.interrupted();
        }
    }

    @Test
    void aLinkToAPortTakesOnlyOnePlace() throws Exception {
        try (var port = new PortLobby(Settings.defaults(), true);
                LobbyLine line =
                        PortLobby.outside(port.name(), Settings.defaults()).line()) {
            line.send(Word.WAIT.frame(guest(1).encode()));
            assertThat(next(line)).isEqualTo(Word.LISTED);
            line.send(Word.WAIT.frame(guest(2).encode()));
            assertThat(next(line)).isEqualTo(Word.BROKEN);
        }
    }

    private static Word next(LobbyLine line) throws InterruptedException {
        while (true) {
            Frame answer = line.poll();
            if (answer != null) return Word.of(answer);
            Thread.sleep(1);
        }
    }
}
