package io.rankwire.internal.api;

import io.rankwire.Span;
import io.rankwire.internal.collective.Board;
import io.rankwire.internal.collective.Boards;
import io.rankwire.internal.messaging.Context;
import io.rankwire.internal.messaging.Engine;
import io.rankwire.internal.schedule.Collective;
import java.util.Arrays;

/** Makes new communicators out of one, in a single allGather of what each member offers. */
final class Splitter {
    /** The words of an offer. */
    private static final int COLOR = 0;

    private static final int KEY = 1;
    private static final int CONTEXT_ID = 2;
    private static final int BOARD = 3;
    private static final int FIRST_SHEET = 4;
    private static final int WORDS = 5;

    /** Names grow with each generation, and only their ends tell them apart. */
    private static final int NAME_LIMIT = 80;

    private final Member parent;
    private final CollectiveCalls calls;
    private int children;

    Splitter(Member parent, CollectiveCalls calls) {
        this.parent = parent;
        this.calls = calls;
    }

    /** {@code call} is {@code dup} or {@code split}. */
    RankCommunicator split(String call, int color, int key) {
        if (color < 0) throw parent.arguments.wrong(call, "the color is " + color + "; it must be from 0");
        Engine engine = parent.engine;
        Boards boards = parent.job.boards();
        long[] mine = {color, key, 0, Boards.NONE, 0};
        parent.enter(call);
        String name;
        try {
            name = childName(call, color);
            mine[CONTEXT_ID] = engine.contexts().reserve();
            if (boards != null) {
                mine[BOARD] = boards.reserve();
                mine[FIRST_SHEET] = boards.firstSheet();
            }
        } finally {
            engine.leave();
        }
        long[] offers = new long[WORDS * parent.size];
        // If this fails, another member may have got further, so what was reserved is never offered again.
        calls.call(CollectiveCalls.Mode.INTERNAL, Collective.ALL_GATHER, Span.of(mine), Span.of(offers), 0, null);
        parent.enter(call);
        try {
            return open(name, offers, membersOf(color, offers));
        } finally {
            engine.leave();
        }
    }

    private String childName(String call, int color) {
        String name = parent.context.name() + "/" + call + ++children + (call.equals("split") ? "(" + color + ")" : "");
        return name.length() <= NAME_LIMIT ? name : "..." + name.substring(name.length() - NAME_LIMIT);
    }

    /** The parent's members with this color, by key and then by rank. */
    private int[] membersOf(int color, long[] offers) {
        long[] sortable = new long[parent.size];
        int count = 0;
        for (int member = 0; member < parent.size; member++) {
            if (offers[WORDS * member + COLOR] == color)
                sortable[count++] = offers[WORDS * member + KEY] << 32 | member;
        }
        Arrays.sort(sortable, 0, count);
        int[] members = new int[count];
        for (int i = 0; i < count; i++) members[i] = (int) sortable[i];
        return members;
    }

    private RankCommunicator open(String name, long[] offers, int[] members) {
        int[] ranks = new int[members.length];
        int[] ids = new int[members.length];
        int[] numbers = new int[members.length];
        long firstSheet = 0;
        int self = 0;
        for (int i = 0; i < members.length; i++) {
            int offer = WORDS * members[i];
            ranks[i] = parent.context.rankOf(members[i]);
            ids[i] = (int) offers[offer + CONTEXT_ID];
            numbers[i] = (int) offers[offer + BOARD];
            firstSheet = Math.max(firstSheet, offers[offer + FIRST_SHEET]);
            if (members[i] == parent.rank) self = i;
        }
        Boards boards = parent.job.boards();
        Board board = boards == null ? null : boards.open(ranks, self, numbers, firstSheet);
        return new RankCommunicator(parent.job, new Context(name, self, ranks, ids), ranks, board);
    }
}
