package io.rankwire.internal.control;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.InflaterInputStream;

/**
 * Shortens what grows with the job. The ranks of a host say nearly the same, so a deflated table takes an entry for each
 * host and a few bytes for each rank. The first byte says whether the rest is deflated.
 */
public final class Packing {
    private static final byte PLAIN = 0;
    private static final byte DEFLATED = 1;

    /** Shorter ones gain nothing. */
    private static final int MIN_DEFLATED_BYTES = 128;

    private Packing() {}

    public static byte[] pack(byte[] bytes) {
        var packed = new ByteArrayOutputStream();
        if (bytes.length < MIN_DEFLATED_BYTES) {
            packed.write(PLAIN);
            packed.writeBytes(bytes);
            return packed.toByteArray();
        }
        packed.write(DEFLATED);
        byte[] piece = new byte[Math.min(bytes.length, 8 << 10)];
        try (var deflater = new Deflater()) {
            deflater.setInput(bytes);
            deflater.finish();
            while (!deflater.finished()) packed.write(piece, 0, deflater.deflate(piece));
        }
        return packed.toByteArray();
    }

    /** Refuses what is damaged, or would be longer than a frame's body. */
    public static byte[] unpack(byte[] packed) throws IOException {
        if (packed.length > 0 && packed[0] == PLAIN) return Arrays.copyOfRange(packed, 1, packed.length);
        if (packed.length == 0 || packed[0] != DEFLATED) throw new ProtocolException("an unknown packing");
        try (var in = new InflaterInputStream(new ByteArrayInputStream(packed, 1, packed.length - 1))) {
            byte[] bytes = in.readNBytes(Frame.MAX_BODY_BYTES);
            if (in.read() >= 0) throw new ProtocolException("a packed body is over the limit of a frame");
            return bytes;
        }
    }

    static byte[] packFrames(List<Frame> frames) {
        var all = new ByteArrayOutputStream();
        for (Frame frame : frames) all.writeBytes(frame.encode());
        return pack(all.toByteArray());
    }

    public static List<Frame> unpackFrames(byte[] packed) throws IOException {
        var reader = new FrameReader(new ByteArrayInputStream(unpack(packed)));
        List<Frame> frames = new ArrayList<>();
        for (Frame frame = reader.read(); frame != null; frame = reader.read()) frames.add(frame);
        return frames;
    }
}
