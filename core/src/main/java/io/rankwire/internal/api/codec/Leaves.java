package io.rankwire.internal.api.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rankwire.Codec;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The formats of values that hold no other objects. */
final class Leaves {
    private Leaves() {}

    record Box(Primitive primitive) implements Format {
        @Override
        public void write(Output out, @Nullable Object value) throws IOException {
            if (value == null) {
                out.putNull();
                return;
            }
            out.putHead(0);
            primitive.write(out, value);
        }

        @Override
        public @Nullable Object read(Input in) throws IOException {
            return in.getChoice(1) == Input.NULL ? null : primitive.read(in);
        }

        @Override
        public void define(StringBuilder text, Set<Object> seen) {
            text.append(primitive.box.getSimpleName());
        }
    }

    /** Not UTF-8, which would lose half of a surrogate pair. */
    record Text() implements Format {
        @Override
        public void write(Output out, @Nullable Object value) throws IOException {
            if (value == null) {
                out.putNull();
                return;
            }
            var text = (String) value;
            int bits = 0;
            for (int i = 0; i < text.length(); i++) bits |= text.charAt(i);
            boolean wide = bits > 0xFF;
            out.putHead(2L * text.length() + (wide ? 1 : 0));
            if (wide) out.put(MemorySegment.ofArray(text.toCharArray()));
            else out.put(text.getBytes(ISO_8859_1));
        }

        @Override
        public @Nullable Object read(Input in) throws IOException {
            long head = in.getHead();
            if (head == Input.NULL) return null;
            long length = head / 2;
            if (head % 2 == 0) return new String(in.bytes, in.take(length), (int) length, ISO_8859_1);
            int start = in.take(Character.BYTES * length);
            char[] chars = new char[(int) length];
            MemorySegment.copy(
                    MemorySegment.ofArray(in.bytes), start, MemorySegment.ofArray(chars), 0, Character.BYTES * length);
            return new String(chars);
        }

        @Override
        public void define(StringBuilder text, Set<Object> seen) {
            text.append("String");
        }
    }

    record Constants(Class<?> type, List<?> constants) implements Format {
        @Override
        public void write(Output out, @Nullable Object value) throws IOException {
            if (value == null) out.putNull();
            else out.putHead(((Enum<?>) type.cast(value)).ordinal());
        }

        @Override
        public @Nullable Object read(Input in) throws IOException {
            int ordinal = in.getChoice(constants.size());
            return ordinal == Input.NULL ? null : constants.get(ordinal);
        }

        @Override
        public void define(StringBuilder text, Set<Object> seen) {
            text.append(type.getSimpleName());
            if (seen.add(type))
                text.append(
                        constants.stream().map(each -> ((Enum<?>) each).name()).toList());
        }
    }

    record PrimitiveArray(Primitive element) implements Format {
        @Override
        public void write(Output out, @Nullable Object value) throws IOException {
            if (value == null) {
                out.putNull();
                return;
            }
            out.putHead(Array.getLength(value));
            if (element != Primitive.BOOLEAN) out.put(memoryOf(value));
            else for (boolean flag : (boolean[]) value) out.putByte(flag ? 1 : 0);
        }

        @Override
        public @Nullable Object read(Input in) throws IOException {
            int count = in.getCount();
            if (count == Input.NULL) return null;
            if (element == Primitive.BOOLEAN) {
                boolean[] flags = new boolean[count];
                for (int i = 0; i < count; i++) flags[i] = in.getBoolean();
                return flags;
            }
            long bytes = (long) count * element.bytes;
            int start = in.take(bytes);
            Object array = Array.newInstance(element.type, count);
            MemorySegment.copy(MemorySegment.ofArray(in.bytes), start, memoryOf(array), 0, bytes);
            return array;
        }

        @Override
        public void define(StringBuilder text, Set<Object> seen) {
            text.append(element.type.getName()).append("[]");
        }

        private MemorySegment memoryOf(Object array) {
            return switch (element) {
                case BYTE, BOOLEAN -> MemorySegment.ofArray((byte[]) array);
                case SHORT -> MemorySegment.ofArray((short[]) array);
                case CHAR -> MemorySegment.ofArray((char[]) array);
                case INT -> MemorySegment.ofArray((int[]) array);
                case LONG -> MemorySegment.ofArray((long[]) array);
                case FLOAT -> MemorySegment.ofArray((float[]) array);
                case DOUBLE -> MemorySegment.ofArray((double[]) array);
            };
        }
    }

    /** A value of the program's own codec, as an element of a list or a map. */
    record Opaque<T>(Codec.Encoder<T> encoder, Codec.Decoder<T> decoder) implements Format {
        @Override
        @SuppressWarnings("unchecked") // The list's codec has this one's type as its elements'.
        public void write(Output out, @Nullable Object value) throws IOException {
            if (value == null) {
                out.putNull();
                return;
            }
            byte[] bytes = encoder.encode((T) value);
            out.putHead(bytes.length);
            out.put(bytes);
        }

        @Override
        public @Nullable Object read(Input in) throws IOException {
            int count = in.getCount();
            if (count == Input.NULL) return null;
            int start = in.take(count);
            return decoder.decode(Arrays.copyOfRange(in.bytes, start, start + count));
        }

        @Override
        public void define(StringBuilder text, Set<Object> seen) {
            text.append("the program's own encoding");
        }
    }
}
