package io.rankwire.internal.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TracersTest {
    /** Init has a shell 10 and the services 2 to 4. The shell has 11 to 13, and a launcher 20 with 21 and 22. */
    private static final Map<Long, Long> PARENTS =
            Map.of(2L, 1L, 3L, 1L, 4L, 1L, 10L, 1L, 11L, 10L, 12L, 10L, 13L, 10L, 20L, 10L, 21L, 20L, 22L, 20L);

    @Test
    void aSolePeerIsAdmittedAlone() {
        assertThat(admitted(11, 11L, 12L)).isEqualTo(12);
        assertThat(admitted(2, 3L)).isEqualTo(3);
    }

    @Test
    void severalAreAdmittedThroughTheirClosestCommonAncestor() {
        assertThat(admitted(11, 12L, 13L)).isEqualTo(10);
        assertThat(admitted(11, 21L, 22L)).isEqualTo(20);
    }

    @Test
    void nothingAboveTheParentIsAdmitted() {
        assertThat(admitted(21, 11L, 12L)).isEqualTo(Tracers.NOBODY);
        assertThat(admitted(21, 11L, 22L)).isEqualTo(22);
    }

    @Test
    void initIsNeverAdmitted() {
        assertThat(admitted(2, 3L, 4L)).isEqualTo(Tracers.NOBODY);
        assertThat(admitted(2, 1L)).isEqualTo(Tracers.NOBODY);
    }

    @Test
    void ranksOfThisProcessNeedNothing() {
        assertThat(admitted(11, 11L)).isEqualTo(Tracers.NOBODY);
    }

    private static long admitted(long self, Long... peers) {
        return Tracers.narrowest(self, Set.of(peers), process -> PARENTS.getOrDefault(process, 0L));
    }
}
