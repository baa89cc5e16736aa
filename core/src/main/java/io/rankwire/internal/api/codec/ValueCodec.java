package io.rankwire.internal.api.codec;

import io.rankwire.Codec;
import io.rankwire.DataType;
import io.rankwire.RankwireException;
import io.rankwire.Span;
import io.rankwire.internal.api.span.Arguments;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns values into spans of one type and back. An array is sent from where it lies, and received where it will.
 *
 * @param room makes the memory for a value of so many elements
 * @param format of a value as an element of a list or a map
 * @param fingerprint differs between codecs that cannot read each other's values
 */
public record ValueCodec<T>(
        DataType type, Viewer<T> viewer, IntFunction<Room<T>> room, Format format, long fingerprint, long limitBytes)
        implements Codec<T> {
    static final long DEFAULT_LIMIT = 1 << 30;

    private static final int MAX_ELEMENTS = Integer.MAX_VALUE - 8;

    /** Gives the span that stands for a value. It may give up once it is past the limit. */
    public interface Viewer<T> {
        Span view(T value, long limitBytes) throws IOException;
    }

    /** Memory to receive into, and the way from there to the value. */
    public record Room<T>(Span span, Callable<T> value) {
        public T decode(Supplier<String> title, int source) {
            try {
                return value.call();
            } catch (Exception e) {
                throw new RankwireException(
                        title.get() + ": cannot decode the value from rank " + source + ": "
                                + CodecException.reasonOf(e),
                        e);
            }
        }
    }

    public static Codec<String> ofStrings() {
        return ofBytes(ValueCodec::utf8, bytes -> new String(bytes, StandardCharsets.UTF_8), new Leaves.Text());
    }

    /** {@link String#getBytes} would put a question mark for half a character. */
    private static byte[] utf8(String text) throws IOException {
        for (int at = 0; at < text.length(); ) {
            int point = text.codePointAt(at);
            if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE)
                throw new IOException(
                        "the string has half a surrogate pair at index " + at + ", which UTF-8 cannot hold");
            at += Character.charCount(point);
        }
        return text.getBytes(StandardCharsets.UTF_8);
    }

    public static <T> Codec<T> ofBytes(Encoder<T> encoder, Decoder<T> decoder) {
        Arguments.required(encoder, "encoder");
        Arguments.required(decoder, "decoder");
        return ofBytes(encoder, decoder, new Leaves.Opaque<>(encoder, decoder));
    }

    private static <T> Codec<T> ofBytes(Encoder<T> encoder, Decoder<T> decoder, Format format) {
        IntFunction<Room<T>> room = count -> {
            byte[] bytes = new byte[count];
            return new Room<>(Span.of(bytes), () -> decoder.decode(bytes));
        };
        DataType type = DataType.BYTE;
        return new ValueCodec<>(
                type, (value, _) -> Span.of(encoder.encode(value)), room, format, type.hashCode(), DEFAULT_LIMIT);
    }

    public static <T> Codec<T> ofArray(IntFunction<T> create, Function<T, Span> view) {
        IntFunction<Room<T>> room = count -> {
            T array = create.apply(count);
            return new Room<>(view.apply(array), () -> array);
        };
        T empty = create.apply(0);
        DataType type = view.apply(empty).type();
        var format = new Leaves.PrimitiveArray(
                Objects.requireNonNull(Primitive.of(empty.getClass().componentType())));
        return new ValueCodec<>(type, (value, _) -> view.apply(value), room, format, type.hashCode(), DEFAULT_LIMIT);
    }

    public static <T> ValueCodec<T> of(@Nullable Codec<T> codec) {
        return (ValueCodec<T>) Arguments.required(codec, "codec");
    }

    @Override
    public Codec<T> withLimit(long bytes) {
        if (bytes < 0) throw new IllegalArgumentException("the limit is " + bytes + "; it must be from 0");
        long usable = Math.min(bytes, (long) MAX_ELEMENTS * type.bytes());
        return new ValueCodec<>(type, viewer, room, format, fingerprint, usable);
    }

    public Span encode(@Nullable T value, Arguments arguments, String call) {
        if (value == null) throw arguments.wrong(call, "the value is null");
        try {
            Span span = viewer.view(value, limitBytes);
            if (span.bytes() > limitBytes) throw arguments.wrong(call, tooLong("the value", span.bytes(), limitBytes));
            return span;
        } catch (IOException e) {
            IllegalArgumentException thrown =
                    arguments.wrong(call, "cannot encode the value: " + CodecException.reasonOf(e));
            thrown.initCause(e);
            throw thrown;
        }
    }

    public Room<T> roomFor(long bytes) {
        return room.apply((int) (bytes / type.bytes()));
    }

    /** What its values are, such as {@code List<Point(int x, int y)>}. */
    public String definition() {
        return definitionOf(format);
    }

    static String definitionOf(Format format) {
        var text = new StringBuilder();
        format.define(text, new HashSet<>());
        return text.toString();
    }

    public static String tooLong(String what, long bytes, long limitBytes) {
        return what + " has " + bytes + " bytes, past the codec's limit of " + limitBytes + "; see Codec.withLimit";
    }

    @Override
    public String toString() {
        return "Codec[" + definition() + ", up to " + limitBytes + " bytes]";
    }
}
