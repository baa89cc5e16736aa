package io.rankwire.rdma.internal.transport;

import io.rankwire.internal.control.Secrets;
import io.rankwire.rdma.internal.verbs.PortAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * What a rank tells the others of one of its ports. Its address is a version byte, a random number that makes proofs
 * good for this job alone, and its cards.
 *
 * @param place of the port among the rank's by name, which tells its rail where its address does not
 * @param listener the number of the queue pair that takes requests to connect
 * @param maxPeers how many connections it can have
 */
record Card(PortAddress address, int place, double bytesPerNs, int listener, int maxPeers) {
    private static final byte VERSION = 2;
    private static final int HEADER_BYTES = 1 + 16;
    private static final int BYTES = 43;

    static byte[] encode(List<Card> cards) {
        ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES + cards.size() * BYTES)
                .put(VERSION)
                .put(Secrets.random(), 0, HEADER_BYTES - 1);
        for (Card card : cards) {
            PortAddress at = card.address;
            out.putInt(at.lid())
                    .putLong(at.gidHigh())
                    .putLong(at.gidLow())
                    .put((byte) at.prefixBits())
                    .putInt(at.mtuBytes());
            out.put((byte) (at.routeHeaderRequired() ? 1 : 0));
            out.put((byte) card.place)
                    .putDouble(card.bytesPerNs)
                    .putInt(card.listener)
                    .putInt(card.maxPeers);
        }
        return out.array();
    }

    static boolean readable(byte[] address) {
        return address.length == 0 || (address[0] == VERSION && address.length % BYTES == HEADER_BYTES);
    }

    static int count(byte[] address) {
        return address.length / BYTES;
    }

    static List<Card> decodeAll(byte[] address) {
        List<Card> cards = new ArrayList<>();
        for (int port = 0; port < count(address); port++) cards.add(decode(address, port));
        return cards;
    }

    static Card decode(byte[] address, int port) {
        ByteBuffer in = ByteBuffer.wrap(address).position(HEADER_BYTES + port * BYTES);
        return new Card(
                new PortAddress(
                        in.getInt(),
                        in.getLong(),
                        in.getLong(),
                        Byte.toUnsignedInt(in.get()),
                        in.getInt(),
                        in.get() != 0),
                in.get(),
                in.getDouble(),
                in.getInt(),
                in.getInt());
    }
}
