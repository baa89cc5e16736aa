package io.rankwire.internal.control;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** A list of byte strings as one: each follows its length, a big-endian {@code int}. */
public final class Fields {
    private Fields() {}

    public static byte[] join(List<byte[]> fields) {
        int bytes = 0;
        for (byte[] field : fields) bytes = Math.addExact(bytes, Integer.BYTES + field.length);
        ByteBuffer joined = ByteBuffer.allocate(bytes);
        for (byte[] field : fields) joined.putInt(field.length).put(field);
        return joined.array();
    }

    public static List<byte[]> split(byte[] joined) throws ProtocolException {
        List<byte[]> fields = new ArrayList<>();
        ByteBuffer rest = ByteBuffer.wrap(joined);
        while (rest.hasRemaining()) {
            int bytes = rest.remaining() < Integer.BYTES ? -1 : rest.getInt();
            if (bytes < 0 || bytes > rest.remaining()) throw new ProtocolException("a field runs past its frame");
            byte[] field = new byte[bytes];
            rest.get(field);
            fields.add(field);
        }
        return fields;
    }

    public static byte[] joinText(List<String> texts) {
        return join(texts.stream()
                .map(text -> text.getBytes(StandardCharsets.UTF_8))
                .toList());
    }

    public static List<String> splitText(byte[] joined) throws ProtocolException {
        // A loop, since a rank calls this as it starts, when linking a stream's lambdas takes milliseconds.
        List<String> texts = new ArrayList<>();
        for (byte[] field : split(joined)) texts.add(new String(field, StandardCharsets.UTF_8));
        return List.copyOf(texts);
    }
}
