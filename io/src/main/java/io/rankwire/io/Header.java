package io.rankwire.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The start of a safetensors file: the length of a JSON object as 8 bytes, little-endian, and then that object. The data
 * follows. Version 1 of Rankwire's checkpoints adds four strings to the object's {@code __metadata__}:
 *
 * <pre>
 * rankwire.format          1
 * rankwire.header_crc32c   8 hex digits: the CRC-32C of the JSON and its padding, with these digits taken as 00000000
 * rankwire.block_bytes     the length of the data's blocks, of which the last may be shorter
 * rankwire.crc32c          8 hex digits for each block
 * </pre>
 *
 * @param entries in the order of their data
 * @param checksums null in another program's file
 */
record Header(List<Entry> entries, @Nullable Checksums checksums) {
    /** As in the reference implementation. */
    static final int MAX_JSON_BYTES = 100_000_000;

    static final String METADATA = "__metadata__";
    static final String PREFIX = "rankwire.";
    static final String FORMAT = PREFIX + "format";
    static final String HEADER_CRC = PREFIX + "header_crc32c";
    static final String BLOCK_BYTES = PREFIX + "block_bytes";
    static final String BLOCK_CRCS = PREFIX + "crc32c";
    static final String VERSION = "1";

    private static final String NO_CRC = "00000000";

    /** Spaces pad the JSON, so that the data starts at a page. */
    private static final int ALIGNMENT = 4096;

    /** Its length depends on the number of the checksums, but not on their values. */
    static byte[] write(List<Entry> entries, Checksums checksums) throws IOException {
        var out = new ByteArrayOutputStream();
        try (JsonGenerator json = new JsonFactory().createGenerator(out)) {
            json.writeStartObject();
            json.writeObjectFieldStart(METADATA);
            json.writeStringField(FORMAT, VERSION);
            json.writeStringField(HEADER_CRC, NO_CRC);
            json.writeStringField(BLOCK_BYTES, Integer.toString(checksums.blockBytes()));
            var digits = new StringBuilder();
            for (int sum : checksums.sums()) digits.append(HexFormat.of().toHexDigits(sum));
            json.writeStringField(BLOCK_CRCS, digits.toString());
            json.writeEndObject();
            for (Entry entry : entries) write(entry, json);
            json.writeEndObject();
        }
        byte[] padded = Arrays.copyOf(
                out.toByteArray(), Math.ceilDiv(Long.BYTES + out.size(), ALIGNMENT) * ALIGNMENT - Long.BYTES);
        if (padded.length > MAX_JSON_BYTES) {
            throw new IllegalArgumentException("the entries' names take " + padded.length
                    + " bytes, past the format's limit of " + MAX_JSON_BYTES);
        }
        Arrays.fill(padded, out.size(), padded.length, (byte) ' ');
        System.arraycopy(checksumOf(padded).getBytes(ISO_8859_1), 0, padded, placeOfCrc(padded), NO_CRC.length());
        return ByteBuffer.allocate(Long.BYTES + padded.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(padded.length)
                .put(padded)
                .array();
    }

    /** What {@link #HEADER_CRC} must be in this JSON, or nothing if it has no place for that. */
    static String checksumOf(byte[] json) {
        int place = placeOfCrc(json);
        if (place < 0 || place + NO_CRC.length() > json.length) return "";
        ByteBuffer blanked = ByteBuffer.wrap(json.clone()).put(place, NO_CRC.getBytes(ISO_8859_1));
        return HexFormat.of().toHexDigits(Checksums.of(blanked));
    }

    private static int placeOfCrc(byte[] json) {
        String key = '"' + HEADER_CRC + "\":\"";
        int at = new String(json, ISO_8859_1).indexOf(key);
        return at < 0 ? -1 : at + key.length();
    }

    private static void write(Entry entry, JsonGenerator json) throws IOException {
        json.writeObjectFieldStart(entry.name());
        json.writeStringField("dtype", entry.dtype());
        json.writeArrayFieldStart("shape");
        for (long extent : entry.shape()) json.writeNumber(extent);
        json.writeEndArray();
        json.writeArrayFieldStart("data_offsets");
        json.writeNumber(entry.start());
        json.writeNumber(entry.end());
        json.writeEndArray();
        json.writeEndObject();
    }
}
