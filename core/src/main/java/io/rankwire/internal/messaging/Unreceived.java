package io.rankwire.internal.messaging;

import io.rankwire.internal.status.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Describes the messages that nobody has asked for. Those that nearly fit a receive come first. */
final class Unreceived {
    private static final int MAX_LINES = 4;

    /** Of the pending receives, which may be very many. */
    private static final int MAX_COMPARED = 64;

    private Unreceived() {}

    static List<String> describe(Engine engine) {
        Map<Integer, Context> contexts = new HashMap<>();
        for (Context context : engine.contexts.all()) contexts.put(context.channel(), context);
        List<Receive> receives = engine.inbound.unmatched().stream()
                .filter(receive -> !receive.collective)
                .limit(MAX_COMPARED)
                .toList();
        List<String> near = new ArrayList<>();
        List<String> others = new ArrayList<>();
        int count = 0;
        for (Arrival arrival : engine.inbound.arrivals()) {
            Context context = contexts.get(Wire.channel(arrival.key));
            if (context == null) continue;
            count++;
            String miss = near.size() < MAX_LINES ? nearMiss(arrival, context, receives) : null;
            if (miss != null) near.add(Snapshot.NEAR_MISS + describe(arrival, context) + "; a receive wants " + miss);
            else if (others.size() < MAX_LINES) others.add("unreceived: " + describe(arrival, context));
        }
        List<String> lines = new ArrayList<>(near);
        lines.addAll(others.subList(0, Math.min(others.size(), MAX_LINES - near.size())));
        if (count > lines.size()) lines.add("and " + (count - lines.size()) + " more unreceived messages");
        return lines;
    }

    private static String describe(Arrival arrival, Context context) {
        return arrival.size + " bytes on " + context.name() + " from rank " + context.memberOf(arrival.source)
                + ", tag " + Wire.tag(arrival.key);
    }

    /** What a receive wants instead, if there is one that differs in one thing alone. */
    private static @Nullable String nearMiss(Arrival arrival, Context context, List<Receive> receives) {
        for (Receive receive : receives) {
            boolean sameContext = receive.context.equals(context);
            boolean sameSource = receive.peer == Transfer.ANY || receive.peer == arrival.source;
            boolean sameTag = receive.tag == Transfer.ANY || receive.tag == Wire.tag(arrival.key);
            if (sameContext && sameSource && !sameTag) return "tag " + receive.tag;
            if (sameContext && !sameSource && sameTag) return "it from rank " + receive.member();
            if (!sameContext && sameSource && sameTag) return "it on " + receive.context.name();
        }
        return null;
    }
}
