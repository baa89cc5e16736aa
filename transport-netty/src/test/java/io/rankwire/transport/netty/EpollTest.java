package io.rankwire.transport.netty;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.transport.netty.socket.EpollSockets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class EpollTest extends TcpContract {
    EpollTest() {
        super(true, false);
    }

    @Test
    void isWhatLinuxGets() {
        assertThat(EpollSockets.obstacle()).isEmpty();
    }
}
