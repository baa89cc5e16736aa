package io.rankwire.internal.api;

import io.rankwire.Codec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;

/** Java serialization, with only the classes that a filter allows. */
public final class Serialization {
    private static final int MAX_DEPTH = 1000;

    /** A hash table can have this many slots for each byte of its entries, and a few besides. */
    private static final int SLOTS_PER_BYTE = 8;

    private Serialization() {}

    public static <T> Codec<T> codec(Class<T> type, ObjectInputFilter filter) {
        Arguments.required(type, "class");
        ObjectInputFilter classes = ObjectInputFilter.rejectUndecidedClass(Arguments.required(filter, "filter"));
        return ValueCodec.ofBytes(Serialization::write, bytes -> {
            try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
                long longestArray = (long) SLOTS_PER_BYTE * bytes.length;
                in.setObjectInputFilter(info -> {
                    boolean sane = info.arrayLength() <= longestArray && info.depth() <= MAX_DEPTH;
                    return sane ? classes.checkInput(info) : ObjectInputFilter.Status.REJECTED;
                });
                return type.cast(in.readObject());
            } catch (ClassNotFoundException e) {
                throw new IOException(e);
            }
        });
    }

    private static byte[] write(Object value) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }
}
