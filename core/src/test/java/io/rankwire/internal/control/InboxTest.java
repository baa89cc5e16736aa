package io.rankwire.internal.control;

import static org.assertj.core.api.Assertions.assertThat;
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
    void keepsAClosedRanksDecisionsForTheCoordinatorsSuccessor() {
        var inbox = new Inbox();
        inbox.closed(1, new byte[] {1}, new byte[] {7, 9});
        assertThat(inbox.ends()).singleElement().extracting(Frame::body).isEqualTo(new byte[] {7, 9});
    }
}
