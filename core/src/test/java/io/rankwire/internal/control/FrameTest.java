package io.rankwire.internal.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class FrameTest {
    @Property(seed = "1", tries = 200)
    void readsWhatWasWritten(
            @ForAll Frame.Kind kind, @ForAll int rank, @ForAll int value, @ForAll @Size(max = 5) List<byte[]> fields)
            throws IOException {
        Frame read = read(new Frame(kind, rank, value, Fields.join(fields)).encode());
        assertThat(List.of(read.kind(), read.rank(), read.value())).containsExactly(kind, rank, value);
        assertThat(Fields.split(read.body())).containsExactlyElementsOf(fields);
    }

    @Property(seed = "2", tries = 2000)
    void aDamagedFrameIsRefusedOrReadAsItStands(
            @ForAll @Size(max = 3) List<@Size(max = 8) byte[]> fields,
            @ForAll @IntRange(max = 99) int at,
            @ForAll byte damage) {
        byte[] bytes = new Frame(Frame.Kind.GATHERED, 1, 2, Fields.join(fields)).encode();
        bytes[at % bytes.length] = damage;
        Throwable thrown = catchThrowable(() -> {
            Frame frame = read(bytes);
            assertThat(bytes).startsWith(frame.encode());
            assertThat(Fields.join(Fields.split(frame.body()))).isEqualTo(frame.body());
        });
        if (thrown != null) assertThat(thrown).isInstanceOf(ProtocolException.class);
    }

    @Property(seed = "3", tries = 200)
    void aFrameCutShortIsRefused(@ForAll @Size(max = 30) byte[] body, @ForAll @IntRange(max = 99) int at) {
        byte[] bytes = new Frame(Frame.Kind.PUT, 0, 0, body).encode();
        assertThatThrownBy(() -> read(Arrays.copyOf(bytes, 1 + at % (bytes.length - 1))))
                .isInstanceOf(IOException.class);
    }

    @Example
    void aLengthPastTheLimitIsRefused() {
        assertThatThrownBy(() -> read(ByteBuffer.allocate(13)
                        .putInt(9, Frame.MAX_BODY_BYTES + 1)
                        .array()))
                .hasMessageContaining("limit");
    }

    private static Frame read(byte[] bytes) throws IOException {
        return Frame.read(new ByteArrayInputStream(bytes));
    }
}
