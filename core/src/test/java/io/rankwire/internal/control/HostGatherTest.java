package io.rankwire.internal.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.control.Frame.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HostGatherTest {
    private final List<Frame> sent = new ArrayList<>();
    private final HostGather gather = new HostGather(3, sent::add);

    @Test
    void anExchangeIsOneFrame() throws IOException {
        for (int rank = 0; rank < 3; rank++) gather.accept(Frame.of(Kind.PUT, rank, 0, "from " + rank));
        assertThat(sent).hasSize(1);
        assertThat(Packing.unpackFrames(sent.getFirst().body()))
                .extracting(Frame::text)
                .containsExactly("from 0", "from 1", "from 2");
    }

    @Test
    void aRanksEndDoesNotOvertakeItsContribution() {
        gather.accept(Frame.of(Kind.PUT, 0, 0));
        gather.accept(Frame.of(Kind.HELLO, 1, 0));
        gather.accept(Frame.of(Kind.EXITED, 0, 1));
        assertThat(sent).extracting(Frame::kind).containsExactly(Kind.HELLO, Kind.BATCH, Kind.EXITED);
    }

    @Test
    void theLastContributionLeavesAtOnceThoughOthersWentAhead() {
        gather.accept(Frame.of(Kind.PUT, 0, 0));
        gather.flush();
        gather.accept(Frame.of(Kind.PUT, 1, 0));
        gather.accept(Frame.of(Kind.PUT, 2, 0));
        assertThat(sent).hasSize(2);
    }
}
