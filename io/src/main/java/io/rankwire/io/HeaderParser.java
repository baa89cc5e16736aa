package io.rankwire.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a {@link Header}, and trusts nothing in it until it is checked against the rest and the file's size. */
final class HeaderParser {
    /** Of a field that an entry has besides the format's three. */
    private static final int MAX_DEPTH = 64;

    private static final int SHOWN_CHARS = 200;
    private static final int CRC_DIGITS = 8;

    private final JsonParser json;
    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, String> metadata = new HashMap<>();

    private HeaderParser(JsonParser json) {
        this.json = json;
    }

    /** Checks the number in a file's first 8 bytes, which is 0 if there are fewer. */
    static int checkLength(long jsonBytes, long fileBytes) throws IOException {
        if (fileBytes < Long.BYTES) throw truncated(fileBytes, "a header's length alone takes 8");
        if (jsonBytes < 2 || jsonBytes > Header.MAX_JSON_BYTES) {
            throw damaged("its header claims " + Long.toUnsignedString(jsonBytes) + " bytes, and must have from 2 to "
                    + Header.MAX_JSON_BYTES);
        }
        if (jsonBytes > fileBytes - Long.BYTES) throw truncated(fileBytes, "its header alone claims " + jsonBytes);
        return (int) jsonBytes;
    }

    /** {@code bytes} are the JSON and its padding. */
    static Header parse(byte[] bytes, long fileBytes) throws IOException {
        try (JsonParser json = JsonFactory.builder()
                .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .build()
                .createParser(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString())) {
            var parser = new HeaderParser(json);
            parser.readObject();
            boolean own = parser.checkOwnHeader(bytes);
            long dataBytes = parser.checkLayout(fileBytes, Long.BYTES + (long) bytes.length);
            return new Header(List.copyOf(parser.entries), own ? parser.checksums(dataBytes) : null);
        } catch (CharacterCodingException e) {
            throw damaged("its header is not UTF-8");
        } catch (JsonProcessingException e) {
            throw damaged("its header is not valid JSON: " + shown(e.getOriginalMessage()));
        }
    }

    static IOException damaged(String reason) {
        return new IOException("it is damaged, or no safetensors file: " + reason);
    }

    /** Text from a file, fit for a message. */
    static String shown(@Nullable String text) {
        String whole = String.valueOf(text);
        return whole.substring(0, Math.min(whole.length(), SHOWN_CHARS)).replaceAll("[\\p{Cc}\\p{Cf}]", "?");
    }

    private static IOException truncated(long fileBytes, String need) {
        return new IOException("it is truncated: it has " + fileBytes + " bytes, and " + need);
    }

    private void readObject() throws IOException {
        expect(JsonToken.START_OBJECT, "the header");
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            if (name.equals(Header.METADATA)) readMetadata();
            else entries.add(readEntry(name));
        }
        if (json.nextToken() != null) throw damaged("there is more after its header's object");
    }

    private void readMetadata() throws IOException {
        if (json.nextToken() == JsonToken.VALUE_NULL) return;
        if (!json.isExpectedStartObjectToken()) throw damaged("its metadata is not an object");
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            expect(JsonToken.VALUE_STRING, key);
            if (key.startsWith(Header.PREFIX)) metadata.put(key, json.getText());
        }
    }

    private Entry readEntry(String name) throws IOException {
        expect(JsonToken.START_OBJECT, name);
        String dtype = null;
        List<Long> shape = null;
        List<Long> offsets = List.of();
        for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
            switch (field) {
                case "dtype" -> dtype = json.nextTextValue();
                case "shape" -> shape = readNumbers(name);
                case "data_offsets" -> offsets = readNumbers(name);
                default -> skipValue();
            }
            if (field.equals("dtype") && dtype == null) break;
        }
        if (dtype == null || shape == null || offsets.size() != 2)
            throw damaged("entry '" + shown(name) + "' lacks a dtype, a shape or two data_offsets");
        var entry = new Entry(name, dtype, shape, offsets.get(0), offsets.get(1));
        if (entry.isConsistent()) return entry;
        throw damaged("entry '" + shown(name) + "' has dtype " + shown(dtype) + " and shape " + shape
                + ", which do not fit its data_offsets " + offsets);
    }

    private List<Long> readNumbers(String name) throws IOException {
        expect(JsonToken.START_ARRAY, name);
        List<Long> numbers = new ArrayList<>();
        while (json.nextToken() == JsonToken.VALUE_NUMBER_INT && numbers.size() < Entry.MAX_DIMENSIONS)
            numbers.add(json.getLongValue());
        if (json.currentToken() == JsonToken.END_ARRAY) return List.copyOf(numbers);
        throw damaged(
                "entry '" + shown(name) + "' has a list that is not of up to " + Entry.MAX_DIMENSIONS + " integers");
    }

    private void skipValue() throws IOException {
        int depth = 0;
        do {
            JsonToken token = json.nextToken();
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            if (depth > MAX_DEPTH) throw damaged("its header is nested more than " + MAX_DEPTH + " deep");
        } while (depth > 0);
    }

    private void expect(JsonToken token, String what) throws IOException {
        if (json.nextToken() != token) throw damaged("'" + shown(what) + "' has the wrong kind of value");
    }

    /** Returns whether Rankwire wrote it. One of its keys is enough to tell, since damage may have hit another. */
    private boolean checkOwnHeader(byte[] bytes) throws IOException {
        if (metadata.isEmpty()) return false;
        String version = metadata.get(Header.FORMAT);
        if (version != null && !version.equals(Header.VERSION)) {
            throw new IOException("it is damaged, or from a later Rankwire: its format is " + shown(version)
                    + ", and this one reads " + Header.VERSION);
        }
        String checksum = Header.checksumOf(bytes);
        if (version != null && !checksum.isEmpty() && checksum.equals(metadata.get(Header.HEADER_CRC))) return true;
        throw new IOException(
                "it is damaged: its header does not match its checksum; if another program has rewritten it,"
                        + " have that drop the metadata named " + Header.PREFIX + "*");
    }

    /** The entries must fill the data with no gap or overlap. Returns its bytes. */
    private long checkLayout(long fileBytes, long dataStart) throws IOException {
        entries.sort(Comparator.comparingLong(Entry::start).thenComparingLong(Entry::end));
        long end = 0;
        for (Entry entry : entries) {
            if (entry.start() != end)
                throw damaged("entry '" + shown(entry.name()) + "' starts at " + entry.start() + ", not at " + end);
            end = entry.end();
        }
        if (end > fileBytes - dataStart)
            throw truncated(fileBytes, "its header describes " + Long.toUnsignedString(dataStart + end));
        if (end < fileBytes - dataStart)
            throw damaged("it has " + (fileBytes - dataStart - end) + " bytes after its data");
        return end;
    }

    private Checksums checksums(long dataBytes) throws IOException {
        String size = metadata.getOrDefault(Header.BLOCK_BYTES, "");
        String digits = metadata.getOrDefault(Header.BLOCK_CRCS, "");
        long blockBytes = size.matches("[1-9][0-9]{0,9}") ? Long.parseLong(size) : 0;
        if (Long.bitCount(blockBytes) != 1
                || blockBytes > Checksums.MAX_BLOCK_BYTES
                || digits.length() % CRC_DIGITS != 0
                || digits.length() / CRC_DIGITS != Math.ceilDiv(dataBytes, blockBytes)
                || !digits.chars().allMatch(HexFormat::isHexDigit)) {
            throw damaged("its checksums do not fit its " + dataBytes + " bytes of data");
        }
        int[] sums = new int[digits.length() / CRC_DIGITS];
        for (int i = 0; i < sums.length; i++)
            sums[i] = HexFormat.fromHexDigits(digits, CRC_DIGITS * i, CRC_DIGITS * (i + 1));
        return new Checksums(dataBytes, (int) blockBytes, sums);
    }
}
