package io.rankwire.internal.control;

import java.util.HexFormat;
import java.util.List;

/**
 * Where a coordinator listens, and its secret. As text: {@code rw1/secret in hex/port/address/address...}.
 *
 * <p>Any of the addresses may lead nowhere, or to another machine, as that of a {@code docker0} does. The handshake
 * tells which is right.
 */
@SuppressWarnings("ArrayRecordComponent")
record Token(byte[] secret, int port, List<String> hosts) {
    static final String LOOPBACK = "127.0.0.1";

    private static final String PREFIX = "rw1/";
    static final int MAX_HOSTS = 16;

    static Token parse(String text) {
        String token = text.strip();
        if (token.length() > 8192
                || !token.matches(PREFIX + "\\p{XDigit}{64}/\\d{1,5}(/[^/\\s]+){1," + MAX_HOSTS + "}")) {
            throw new IllegalArgumentException("this is not a join token, or one from another version of Rankwire");
        }
        List<String> fields = List.of(token.split("/", -1));
        int port = Integer.parseInt(fields.get(2));
        if (port < 1 || port > 65535) throw new IllegalArgumentException("this join token is damaged");
        return new Token(HexFormat.of().parseHex(fields.get(1)), port, fields.subList(3, fields.size()));
    }

    String text() {
        return PREFIX + HexFormat.of().formatHex(secret) + "/" + address();
    }

    boolean isLoopback() {
        return hosts.stream().allMatch(Machine::isLoopback);
    }

    /** Where it leads, as text for {@link #at}. */
    String address() {
        return port + "/" + String.join("/", hosts);
    }

    static Token at(String address, byte[] secret) {
        return parse(PREFIX + HexFormat.of().formatHex(secret) + "/" + address);
    }

    /** Without the secret. */
    @Override
    public String toString() {
        return hosts + ":" + port;
    }
}
