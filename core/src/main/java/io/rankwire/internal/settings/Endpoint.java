package io.rankwire.internal.settings;

/** A host's name or address, and a port. */
public record Endpoint(String host, int port) {
    /** Reads {@code host:port} or {@code [v6 address]:port}. */
    public static Endpoint parse(String text) {
        if (!text.matches("(\\[[^\\]\\s]+]|[^:/\\[\\s]+):\\d{1,5}")) {
            throw new IllegalArgumentException("expected host:port, such as node1:7000 or [fd00::1]:7000");
        }
        int colon = text.lastIndexOf(':');
        int port = Integer.parseInt(text.substring(colon + 1));
        if (port < 1 || port > 65535) throw new IllegalArgumentException("expected a port from 1 to 65535");
        return new Endpoint(text.substring(0, colon).replace("[", "").replace("]", ""), port);
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
