package io.rankwire.internal.api.request;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.Rankwire;
import io.rankwire.Span;
import io.rankwire.internal.progress.Operation;
import org.junit.jupiter.api.Test;

class LightReceiveTest {
    /** A snapshot may run out of memory at any point, and the rank then goes on. */
    @Test
    void aSnapshotSeesItAndLeavesItAsItIs() {
        Rankwire.run(1, world -> {
            world.send(Span.of(new int[1]), 0, 8);
            world.probe(0, 8);
            var request = (PendingRequest) world.recvAsync(Span.of(new int[1]), 0, 7);
            request.member.engine.enter();
            try {
                assertThat(request.member
                                .messenger
                                .inspector()
                                .snapshot(_ -> false)
                                .toString())
                        .contains("tag 8; a receive wants tag 7");
                assertThat(request.operation).isSameAs(Operation.UNMADE);
            } finally {
                request.member.engine.leaveUnchanged();
            }
            assertThat(request.cancel()).isTrue();
        });
    }
}
