package io.rankwire.internal.api.codec;

import io.rankwire.Codec;
import io.rankwire.DataType;
import io.rankwire.Span;
import io.rankwire.internal.api.span.Arguments;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;

/**
 * The codecs of records, collections and boxes. A value is 8 bytes of fingerprint, a hash of its {@linkplain
 * Format#define definition}, and then what its {@link Format} writes.
 */
public final class Structure<T> implements ValueCodec.Viewer<T>, IntFunction<ValueCodec.Room<T>> {
    private static final ClassValue<Codec<?>> BY_CLASS = new ClassValue<>() {
        @Override
        protected Codec<?> computeValue(Class<?> type) {
            return codecOf(Formats.of(type));
        }
    };

    private final Format format;
    private final long fingerprint;

    private Structure(Format format) {
        this.format = format;
        String definition = ValueCodec.definitionOf(format);
        long hash = 0xCBF29CE484222325L; // FNV-1a
        for (int i = 0; i < definition.length(); i++) hash = (hash ^ definition.charAt(i)) * 0x100000001B3L;
        this.fingerprint = hash;
    }

    @SuppressWarnings("unchecked") // It was built for this class.
    public static <T> Codec<T> ofClass(Class<T> type) {
        if (Arguments.required(type, "class").isPrimitive())
            throw new IllegalArgumentException(
                    "Codec.record: " + type + " is no class of objects; use Codec.INT or its like");
        return (Codec<T>) BY_CLASS.get(type);
    }

    public static <T> Codec<T> ofBox(Class<T> box) {
        return codecOf(new Leaves.Box(Objects.requireNonNull(Primitive.of(box))));
    }

    public static <T> Codec<List<T>> listOf(Codec<T> element) {
        return codecOf(new Containers.ListOrSet(false, ValueCodec.of(element).format()));
    }

    public static <K, V> Codec<Map<K, V>> mapOf(Codec<K> key, Codec<V> value) {
        return codecOf(new Containers.Mapping(
                ValueCodec.of(key).format(), ValueCodec.of(value).format()));
    }

    @Override
    public Span view(T value, long limitBytes) throws IOException {
        var out = new Output(limitBytes);
        out.putLong(fingerprint);
        try {
            format.write(out, value);
        } catch (ClassCastException e) {
            throw new CodecException("a part of it is not of its declared type: " + e.getMessage(), e);
        }
        return out.finish();
    }

    @Override
    public ValueCodec.Room<T> apply(int count) {
        byte[] bytes = new byte[count];
        return new ValueCodec.Room<>(Span.of(bytes), () -> read(bytes));
    }

    @SuppressWarnings("unchecked") // The format was built for T.
    private T read(byte[] bytes) throws IOException {
        var in = new Input(bytes);
        if (bytes.length < Long.BYTES || in.getLong() != fingerprint) {
            throw new CodecException("the sender's codec or its definitions differ from this rank's, which are "
                    + ValueCodec.definitionOf(format)
                    + "; both must use the same codec, and the same build of the program");
        }
        Object value = format.read(in);
        in.checkEnd();
        if (value == null) throw Input.damaged("it is null");
        return (T) value;
    }

    private static <T> Codec<T> codecOf(Format format) {
        var structure = new Structure<T>(format);
        return new ValueCodec<>(
                DataType.BYTE, structure, structure, format, structure.fingerprint, ValueCodec.DEFAULT_LIMIT);
    }
}
