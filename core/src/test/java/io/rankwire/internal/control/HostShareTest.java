package io.rankwire.internal.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankwire.internal.control.Frame.Kind;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostShareTest {
    @TempDir
    Path folder;

    @Test
    void aLongTableIsLookedUpInOneFile() throws Exception {
        byte[][] said = contributions(1000);
        Frame shared = new HostShare(folder, 2).forRanks(gathered(said));
        assertThat(shared.kind()).isEqualTo(Kind.SHARED);
        List<byte[]> table = HostShare.table(shared);
        assertThat(table).containsExactly(said);
        for (int rank = said.length - 1; rank >= 0; rank -= 7)
            assertThat(table.get(rank)).isEqualTo(said[rank]);
        assertThat(folder.toFile().list()).hasSize(1);
    }

    @Test
    void aShortTableAndOneThatCannotBeStoredGoToEachRank() {
        Frame small = gathered(contributions(16));
        assertThat(new HostShare(folder, 16).forRanks(small)).isSameAs(small);
        Frame large = gathered(contributions(1000));
        assertThat(new HostShare(folder.resolve("gone"), 16).forRanks(large)).isSameAs(large);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aTableThatIsCutShortIsRefused() {
        byte[] whole = Table.encode(contributions(10));
        for (int bytes = 0; bytes < whole.length; bytes++) {
            byte[] cut = Arrays.copyOf(whole, bytes);
            assertThatThrownBy(() -> new Table(ByteBuffer.wrap(Table.index(cut))))
                    .isInstanceOf(ProtocolException.class);
        }
    }

    private static Frame gathered(byte[][] contributions) {
        return new Frame(Kind.GATHERED, -1, 0, Packing.pack(Table.encode(contributions)));
    }

    /** With runs, and with empty ones. */
    private static byte[][] contributions(int ranks) {
        var random = new Random(1);
        byte[][] said = new byte[ranks][];
        for (int rank = 0; rank < ranks; rank++) {
            said[rank] = new byte[random.nextInt(20)];
            random.nextBytes(said[rank]);
            if (rank > 0 && random.nextBoolean()) said[rank] = said[rank - 1].clone();
        }
        return said;
    }
}
