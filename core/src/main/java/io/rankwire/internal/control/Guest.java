package io.rankwire.internal.control;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * One who waits in a {@link Lobby}.
 *
 * @param ranks how many it speaks for: more than one only at a port
 * @param machine its {@link Machine#loopbackIdentity} if it needs nothing beyond loopback, or else empty
 * @param terms the version and the settings that it must have in common with its host, a line each
 */
public record Guest(long id, Arrival arrival, int ranks, String machine, String terms) {
    private static final int NUMBERS_BYTES = 2 * Long.BYTES + 4 * Integer.BYTES;

    public byte[] encode() {
        byte[] texts = Fields.joinText(List.of(machine, terms));
        return ByteBuffer.allocate(NUMBERS_BYTES + texts.length)
                .putLong(id)
                .putInt(arrival.place())
                .putLong(arrival.party())
                .putInt(arrival.partyRank())
                .putInt(arrival.partySize())
                .putInt(ranks)
                .put(texts)
                .array();
    }

    public static Guest decode(byte[] bytes) throws ProtocolException {
        if (bytes.length < NUMBERS_BYTES) throw new ProtocolException("a guest's description is cut short");
        List<String> texts = Fields.splitText(Arrays.copyOfRange(bytes, NUMBERS_BYTES, bytes.length));
        if (texts.size() != 2) throw new ProtocolException("a guest's description is damaged");
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return new Guest(
                in.getLong(),
                new Arrival(in.getInt(), in.getLong(), in.getInt(), in.getInt()),
                in.getInt(),
                texts.getFirst(),
                texts.getLast());
    }
}
