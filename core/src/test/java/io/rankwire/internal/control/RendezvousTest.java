package io.rankwire.internal.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankwire.internal.control.Frame.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class RendezvousTest {
    @Test
    void aRankThatReachesASuccessorLateGetsTheMarksAboutIt() throws IOException {
        var successor = new Rendezvous(new int[] {0, 1, 2}, (_, _) -> {});
        successor.keepMarks();
        var note = new BitSet();
        note.set(2 * Ends.NOTE_BITS + 1);
        successor.accept(new Frame(Kind.CLOSED, 0, 0, Packing.pack(note.toByteArray())));
        successor.announceNow();

        List<Frame> heard = new ArrayList<>();
        successor.catchUp(1, heard::add);
        successor.catchUp(2, heard::add);
        assertThat(Fields.split(heard.getFirst().body()).getLast()).isEmpty();
        assertThat(Fields.split(heard.getLast().body()).getLast()).isEqualTo(Ends.mark(0, 2 * Ends.NOTE_BITS + 1));
    }
}
