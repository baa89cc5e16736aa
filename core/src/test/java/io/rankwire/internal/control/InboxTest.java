package io.rankwire.internal.control;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class InboxTest {
    @Test
    void aNewcomerTakesNoResultHoweverSoonItComes() {
        var inbox = new Inbox();
        inbox.late(Arrival.alone(Arrival.ANYWHERE));
        inbox.gathered(List.of(new byte[1]));
        assertThatThrownBy(inbox::awaitResult).isInstanceOf(JobUnderWay.class);
    }

    @Test
    void keepsAClosingNoteForTheCoordinatorsSuccessor() {
        var inbox = new Inbox();
        inbox.closed(1, new byte[] {0, 7, 9});
        inbox.died(2, "killed");
        assertThat(inbox.ends().getFirst().body()).containsExactly(0, 7, 9);
        assertThat(inbox.ends().getLast().text()).isEqualTo("killed");
    }
}
