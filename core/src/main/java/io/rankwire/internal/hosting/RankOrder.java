package io.rankwire.internal.hosting;

import io.rankwire.internal.control.Fields;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What an agent tells a shared JVM of one of its ranks.
 *
 * @param cpus where it is pinned; empty if it is not
 * @param variables those that the JVM's own environment lacks
 * @param arguments the main class, and then the program's arguments
 */
public record RankOrder(int rank, BitSet cpus, Map<String, String> variables, List<String> arguments) {
    public static byte[] encode(List<RankOrder> orders) {
        List<byte[]> fields = new ArrayList<>();
        for (RankOrder order : orders) {
            List<String> namesAndValues = new ArrayList<>();
            for (var variable : order.variables.entrySet()) {
                namesAndValues.add(variable.getKey());
                namesAndValues.add(variable.getValue());
            }
            fields.add(Fields.join(List.of(
                    ByteBuffer.allocate(Integer.BYTES).putInt(order.rank).array(),
                    order.cpus.toByteArray(),
                    Fields.joinText(namesAndValues),
                    Fields.joinText(order.arguments))));
        }
        return Fields.join(fields);
    }

    static List<RankOrder> decode(byte[] bytes) throws IOException {
        List<RankOrder> orders = new ArrayList<>();
        for (byte[] one : Fields.split(bytes)) {
            List<byte[]> fields = Fields.split(one);
            List<String> namesAndValues = Fields.splitText(fields.get(2));
            Map<String, String> variables = new HashMap<>();
            for (int i = 0; i < namesAndValues.size(); i += 2)
                variables.put(namesAndValues.get(i), namesAndValues.get(i + 1));
            orders.add(new RankOrder(
                    ByteBuffer.wrap(fields.get(0)).getInt(),
                    BitSet.valueOf(fields.get(1)),
                    variables,
                    Fields.splitText(fields.get(3))));
        }
        return orders;
    }
}
