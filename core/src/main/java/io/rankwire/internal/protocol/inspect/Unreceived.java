package io.rankwire.internal.protocol.inspect;

import io.rankwire.internal.protocol.match.Context;
import io.rankwire.internal.protocol.match.Contexts;
import io.rankwire.internal.protocol.match.Matcher;
import io.rankwire.internal.protocol.match.PostedQueue.Wish;
import io.rankwire.internal.protocol.match.Transfer;
import io.rankwire.internal.protocol.match.Unexpected;
import io.rankwire.internal.protocol.wire.Wire;
import io.rankwire.internal.status.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes the messages that nobody has asked for. Those that nearly fit a receive come first. */
final class Unreceived {
    private static final int MAX_LINES = 4;

    /** Of the pending receives, which may be very many. */
    private static final int MAX_COMPARED = 64;

    private Unreceived() {}

    static List<String> describe(Contexts open, Matcher matcher) {
        Map<Integer, Context> contexts = new HashMap<>();
        for (Context context : open.all()) contexts.put(context.channel(), context);
        List<Wish> receives = Stream.concat(matcher.receives.wishes(), matcher.probes.wishes())
                .limit(MAX_COMPARED)
                .toList();
        List<String> near = new ArrayList<>();
        List<String> others = new ArrayList<>();
        int count = 0;
        for (Unexpected message : matcher.unexpected.toList()) {
            Context context = contexts.get(Wire.channel(message.key));
            if (context == null) continue;
            count++;
            String miss = near.size() < MAX_LINES ? nearMiss(message, context, receives) : null;
            if (miss != null) near.add(Snapshot.NEAR_MISS + describe(message, context) + "; a receive wants " + miss);
            else if (others.size() < MAX_LINES) others.add("unreceived: " + describe(message, context));
        }
        List<String> lines = new ArrayList<>(near);
        lines.addAll(others.subList(0, Math.min(others.size(), MAX_LINES - near.size())));
        if (count > lines.size()) lines.add("and " + (count - lines.size()) + " more unreceived messages");
        return lines;
    }

    private static String describe(Unexpected message, Context context) {
        return message.size + " bytes on " + context.name() + " from rank " + context.memberOf(message.source)
                + ", tag " + Wire.tag(message.key);
    }

    /** What a receive wants instead, if there is one that differs in one thing alone. */
    private static @Nullable String nearMiss(Unexpected message, Context context, List<Wish> receives) {
        for (Wish receive : receives) {
            boolean sameContext = receive.context().equals(context);
            boolean sameSource =
                    receive.source() == Transfer.ANY || receive.context().rankOf(receive.source()) == message.source;
            boolean sameTag = receive.tag() == Transfer.ANY || receive.tag() == Wire.tag(message.key);
            if (sameContext && sameSource && !sameTag) return "tag " + receive.tag();
            if (sameContext && !sameSource && sameTag) return "it from rank " + receive.source();
            if (!sameContext && sameSource && sameTag)
                return "it on " + receive.context().name();
        }
        return null;
    }
}
