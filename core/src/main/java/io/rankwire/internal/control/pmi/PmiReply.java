package io.rankwire.internal.control.pmi;

import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.util.HashMap;
import java.util.Map;

/** One line from a PMI-1 server: {@code cmd=name key=value ...}. */
record PmiReply(Map<String, String> fields) {
    static final int MAX_LINE_BYTES = 4096;

    /** Reads the next line, which must be a successful {@code command}. */
    static PmiReply read(InputStream in, String command) throws IOException {
        var line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) throw new ProtocolException("the launcher closed its PMI connection before " + command);
            if (line.length() == MAX_LINE_BYTES) {
                throw new ProtocolException("a PMI reply is longer than " + MAX_LINE_BYTES + " bytes");
            }
            line.append((char) next);
        }
        Map<String, String> fields = new HashMap<>();
        for (String word : line.toString().strip().split(" +", -1)) {
            int equals = word.indexOf('=');
            if (equals > 0) fields.putIfAbsent(word.substring(0, equals), word.substring(equals + 1));
        }
        if (!command.equals(fields.get("cmd"))
                || !fields.getOrDefault("rc", "0").equals("0")) {
            throw new ProtocolException("expected PMI's " + command + ", but the launcher said: " + line);
        }
        return new PmiReply(fields);
    }

    String field(String key) throws ProtocolException {
        String value = fields.get(key);
        if (value == null) throw new ProtocolException("PMI's " + fields.get("cmd") + " has no " + key);
        return value;
    }
}
