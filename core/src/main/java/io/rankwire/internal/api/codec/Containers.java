package io.rankwire.internal.api.codec;

import java.io.IOException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The formats of arrays of objects, collections and maps. All arrive in the sender's order, and can be changed. */
final class Containers {
    private Containers() {}

    record ObjectArray(Class<?> elementClass, Format element) implements Format {
        @Override
        public void write(Output out, @Nullable Object value) throws IOException {
            if (value == null) {
                out.putNull();
                return;
            }
            var array = (Object[]) value;
            out.putHead(array.length);
            out.descend();
            for (Object each : array) element.write(out, each);
            out.ascend();
        }

        @Override
        public @Nullable Object read(Input in) throws IOException {
            int count = in.getCount();
            if (count == Input.NULL) return null;
            @Nullable Object[] array = (Object[]) Array.newInstance(elementClass, count);
            in.descend();
            for (int i = 0; i < count; i++) array[i] = element.read(in);
            in.ascend();
            return array;
        }

        @Override
        public void define(StringBuilder text, Set<Object> seen) {
            element.define(text, seen);
            text.append("[]");
        }
    }

    record ListOrSet(boolean isSet, Format element) implements Format {
        @Override
        public void write(Output out, @Nullable Object value) throws IOException {
            if (value == null) {
                out.putNull();
                return;
            }
            var elements = (Collection<?>) value;
            int left = elements.size();
            out.putHead(left);
            out.descend();
            for (Object each : elements) {
                element.write(out, each);
                left--;
            }
            out.ascend();
            if (left != 0) throw changed();
        }

        @Override
        public @Nullable Object read(Input in) throws IOException {
            int count = in.getCount();
            if (count == Input.NULL) return null;
            Collection<@Nullable Object> elements =
                    isSet ? LinkedHashSet.newLinkedHashSet(count) : new ArrayList<>(count);
            in.descend();
            for (int i = 0; i < count; i++) elements.add(element.read(in));
            in.ascend();
            if (elements.size() < count) throw new CodecException("a set has two elements that are equal here");
            return elements;
        }

        @Override
        public void define(StringBuilder text, Set<Object> seen) {
            element.define(text.append(isSet ? "Set<" : "List<"), seen);
            text.append('>');
        }
    }

    record Mapping(Format keys, Format values) implements Format {
        @Override
        public void write(Output out, @Nullable Object value) throws IOException {
            if (value == null) {
                out.putNull();
                return;
            }
            var map = (Map<?, ?>) value;
            int left = map.size();
            out.putHead(left);
            out.descend();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                keys.write(out, entry.getKey());
                values.write(out, entry.getValue());
                left--;
            }
            out.ascend();
            if (left != 0) throw changed();
        }

        @Override
        public @Nullable Object read(Input in) throws IOException {
            int count = in.getCount();
            if (count == Input.NULL) return null;
            Map<@Nullable Object, @Nullable Object> map = LinkedHashMap.newLinkedHashMap(count);
            in.descend();
            for (int i = 0; i < count; i++) map.put(keys.read(in), values.read(in));
            in.ascend();
            if (map.size() < count) throw new CodecException("a map has two keys that are equal here");
            return map;
        }

        @Override
        public void define(StringBuilder text, Set<Object> seen) {
            keys.define(text.append("Map<"), seen);
            values.define(text.append(", "), seen);
            text.append('>');
        }
    }

    private static CodecException changed() {
        return new CodecException("another thread has changed one of its collections meanwhile");
    }
}
