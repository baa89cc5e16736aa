package io.rankwire.internal.api.codec;

import io.rankwire.Codec;
import io.rankwire.DataType;
import io.rankwire.RankwireException;
import io.rankwire.Span;
import io.rankwire.internal.api.span.Arguments;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns values into spans of one type and back. An array is sent from where it lies, and received where it will.
 *
 * @param room makes the memory for a value of so many elements
 */
public record ValueCodec<T>(DataType type, Viewer<T> viewer, IntFunction<Room<T>> room, long limitBytes)
        implements Codec<T> {
    private static final long DEFAULT_LIMIT = 1 << 30;
    private static final int MAX_ELEMENTS = Integer.MAX_VALUE - 8;

    /** Gives the span that stands for a value. */
    public interface Viewer<T> {
        Span view(T value) throws IOException;
    }

    /** Memory to receive into, and the way from there to the value. */
    public record Room<T>(Span span, Callable<T> value) {
        public T decode(Supplier<String> title, int source) {
            try {
                return value.call();
            } catch (Exception e) {
                throw new RankwireException(
                        title.get() + ": cannot decode the value from rank " + source + ": " + e, e);
            }
        }
    }

    public static <T> Codec<T> ofBytes(Encoder<T> encoder, Decoder<T> decoder) {
        Arguments.required(encoder, "encoder");
        Arguments.required(decoder, "decoder");
        IntFunction<Room<T>> room = count -> {
            byte[] bytes = new byte[count];
            return new Room<>(Span.of(bytes), () -> decoder.decode(bytes));
        };
        return new ValueCodec<>(DataType.BYTE, value -> Span.of(encoder.encode(value)), room, DEFAULT_LIMIT);
    }

    public static <T> Codec<T> ofArray(IntFunction<T> create, Function<T, Span> view) {
        IntFunction<Room<T>> room = count -> {
            T array = create.apply(count);
            return new Room<>(view.apply(array), () -> array);
        };
        return new ValueCodec<>(view.apply(create.apply(0)).type(), view::apply, room, DEFAULT_LIMIT);
    }

    public static <T> ValueCodec<T> of(@Nullable Codec<T> codec) {
        return (ValueCodec<T>) Arguments.required(codec, "codec");
    }

    @Override
    public Codec<T> withLimit(long bytes) {
        if (bytes < 0) throw new IllegalArgumentException("the limit is " + bytes + "; it must be from 0");
        return new ValueCodec<>(type, viewer, room, Math.min(bytes, (long) MAX_ELEMENTS * type.bytes()));
    }

    public Span encode(@Nullable T value, Arguments arguments, String call) {
        if (value == null) throw arguments.wrong(call, "the value is null");
        try {
            Span span = viewer.view(value);
            if (span.bytes() > limitBytes) throw arguments.wrong(call, tooLong("the value", span.bytes(), limitBytes));
            return span;
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    arguments.wrong(call, "cannot encode the value: " + e).getMessage(), e);
        }
    }

    public Room<T> roomFor(long bytes) {
        return room.apply((int) (bytes / type.bytes()));
    }

    /** Differs between codecs that cannot read each other's values. */
    public long fingerprint() {
        return type.hashCode();
    }

    /** What its values are. */
    public String definition() {
        return type.toString();
    }

    public static String tooLong(String what, long bytes, long limitBytes) {
        return what + " has " + bytes + " bytes, past the codec's limit of " + limitBytes + "; see Codec.withLimit";
    }

    @Override
    public String toString() {
        return "Codec[" + type + ", up to " + limitBytes + " bytes]";
    }
}
