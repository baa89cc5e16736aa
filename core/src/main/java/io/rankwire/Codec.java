package io.rankwire;

import io.rankwire.internal.api.codec.Serialization;
import io.rankwire.internal.api.codec.Structure;
import io.rankwire.internal.api.codec.ValueCodec;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.util.List;
import java.util.Map;

/**
 * How values of one type travel, when the receiver does not know their size. A value is never null, and takes at most
 * 1 GiB unless {@link #withLimit} says otherwise.
 *
 * @param <T> the type
 */
public sealed interface Codec<T> permits ValueCodec {
    /** Text, as UTF-8. */
    Codec<String> STRING = ValueCodec.ofStrings();

    /** One boxed value, as for the values of {@link #mapOf}. */
    Codec<Long> LONG = Structure.ofBox(Long.class);

    /** As {@link #LONG}. */
    Codec<Boolean> BOOLEAN = Structure.ofBox(Boolean.class);

    /** As {@link #LONG}. */
    Codec<Byte> BYTE = Structure.ofBox(Byte.class);

    /** As {@link #LONG}. */
    Codec<Short> SHORT = Structure.ofBox(Short.class);

    /** As {@link #LONG}. */
    Codec<Character> CHAR = Structure.ofBox(Character.class);

    /** As {@link #LONG}. */
    Codec<Integer> INT = Structure.ofBox(Integer.class);

    /** As {@link #LONG}. */
    Codec<Float> FLOAT = Structure.ofBox(Float.class);

    /** As {@link #LONG}. */
    Codec<Double> DOUBLE = Structure.ofBox(Double.class);

    /** Arrays, which like those of the other primitive types are neither encoded nor copied. */
    Codec<byte[]> BYTES = ValueCodec.ofArray(byte[]::new, Span::of);

    /** As {@link #BYTES}. */
    Codec<boolean[]> BOOLEANS = ValueCodec.ofArray(boolean[]::new, Span::of);

    /** As {@link #BYTES}. */
    Codec<short[]> SHORTS = ValueCodec.ofArray(short[]::new, Span::of);

    /** As {@link #BYTES}. */
    Codec<char[]> CHARS = ValueCodec.ofArray(char[]::new, Span::of);

    /** As {@link #BYTES}. */
    Codec<int[]> INTS = ValueCodec.ofArray(int[]::new, Span::of);

    /** As {@link #BYTES}. */
    Codec<long[]> LONGS = ValueCodec.ofArray(long[]::new, Span::of);

    /** As {@link #BYTES}. */
    Codec<float[]> FLOATS = ValueCodec.ofArray(float[]::new, Span::of);

    /** As {@link #BYTES}. */
    Codec<double[]> DOUBLES = ValueCodec.ofArray(double[]::new, Span::of);

    /**
     * Turns a value into bytes.
     *
     * @param <T> its type
     */
    @FunctionalInterface
    interface Encoder<T> {
        /**
         * Encodes a value.
         *
         * @param value not null
         * @return its bytes
         * @throws IOException if it cannot, which the caller gets as {@link IllegalArgumentException}
         */
        byte[] encode(T value) throws IOException;
    }

    /**
     * Turns bytes into a value.
     *
     * @param <T> its type
     */
    @FunctionalInterface
    interface Decoder<T> {
        /**
         * Decodes a value.
         *
         * @param bytes which it may keep
         * @return the value
         * @throws IOException if it cannot, which the caller gets as {@link RankwireException}
         */
        T decode(byte[] bytes) throws IOException;
    }

    /**
     * Makes the codec of a record, or of a sealed interface of records. Their components may be primitives and their boxes,
     * strings, enums, arrays, lists, sets, maps, and such records and interfaces, to a depth of 1,000. Any may be null.
     *
     * <p>It builds only the declared types, through their canonical constructors. Lists, sets and maps arrive as {@code
     * ArrayList}, {@code LinkedHashSet} and {@code LinkedHashMap}, in the sender's order. An object that a value holds twice
     * arrives as two. Ranks whose definitions differ get an exception that says so.
     *
     * @param <T> the type
     * @param type in a named module, its package must be open to {@code io.rankwire}
     * @return the codec, which is quick to ask for again
     * @throws IllegalArgumentException if a component has another type
     */
    static <T> Codec<T> record(Class<T> type) {
        return Structure.ofClass(type);
    }

    /**
     * Makes a codec of lists, which arrive as {@code ArrayList}s. Its limit is for a whole list, in place of the element's.
     *
     * @param <T> the type of the elements, which may be null
     * @param element any codec
     * @return the codec
     */
    static <T> Codec<List<T>> listOf(Codec<T> element) {
        return Structure.listOf(element);
    }

    /**
     * Makes a codec of maps, which arrive as {@code LinkedHashMap}s in the sender's order. Its limit is for a whole map.
     *
     * @param <K> the type of the keys
     * @param <V> the type of the values, which may be null
     * @param key any codec
     * @param value any codec
     * @return the codec
     */
    static <K, V> Codec<Map<K, V>> mapOf(Codec<K> key, Codec<V> value) {
        return Structure.mapOf(key, value);
    }

    /**
     * Makes a codec of your own, such as for JSON or protocol buffers.
     *
     * @param <T> the type
     * @param encoder runs on the sender's thread
     * @param decoder runs on the receiver's thread
     * @return the codec
     */
    static <T> Codec<T> of(Encoder<T> encoder, Decoder<T> decoder) {
        return ValueCodec.ofBytes(encoder, decoder);
    }

    /**
     * Makes a codec that uses Java serialization, for graphs up to 1,000 objects deep. It looks for classes in the
     * loader of {@code type}, then in the context class loaders of the receiving thread and of the one that calls this.
     *
     * @param <T> the type
     * @param type of the values
     * @param filter must allow each class in them, as {@code ObjectInputFilter.Config.createFilter("com.acme.*;java.base/*")}
     *     does; one that it leaves undecided is refused, and the receiver's exception names it
     * @return the codec
     */
    static <T> Codec<T> serialized(Class<T> type, ObjectInputFilter filter) {
        return Serialization.codec(type, filter);
    }

    /**
     * Sets how long an encoded value may be. The sender of a longer one gets {@link IllegalArgumentException}. Its
     * receiver gets {@link TruncatedMessageException}, and allocates nothing for it.
     *
     * @param bytes the limit, of which no more is used than an array can hold
     * @return a codec that is otherwise the same
     */
    Codec<T> withLimit(long bytes);
}
