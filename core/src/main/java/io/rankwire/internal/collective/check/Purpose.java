package io.rankwire.internal.collective.check;

/**
 * A call of the program's for which the library makes collectives of its own, its steps. Their signatures carry it, so
 * that errors name that call. The ordinal travels, and {@link Signature} has room for 21.
 */
public enum Purpose {
    BCAST_VALUE("bcast", true),
    GATHER_VALUES("gather", true),
    SCATTER_VALUES("scatter", true),
    ALL_GATHER_VALUES("allGather", true),
    ALL_TO_ALL_VALUES("allToAll", true),
    REDUCE_VALUES("reduce", true),
    ALL_REDUCE_VALUES("allReduce", true),
    DUP("dup", false),
    SPLIT("split", false),
    SPLIT_BY_HOST("splitByHost", false),
    BRIDGE("bridge", false),
    MERGE("merge", false),
    GRID("Grid.of", false),
    GRAPH("Graph.of", false),
    WINDOW("Window.allocate or of", false),
    FENCE("Window.fence", false),
    WINDOW_CLOSE("Window.close", false),
    NCCL("Nccl.of", false),
    NCCL_CLOSE("Nccl.close", false);

    private final String method;
    private final boolean takesCodec;

    Purpose(String method, boolean takesCodec) {
        this.method = method;
        this.takesCodec = takesCodec;
    }

    /** The call that makes a communicator, by the word that the new one's name starts with. */
    public static Purpose ofChild(String kind) {
        return switch (kind) {
            case "dup" -> DUP;
            case "host" -> SPLIT_BY_HOST;
            case "side" -> BRIDGE;
            case "merge" -> MERGE;
            case "grid" -> GRID;
            case "graph" -> GRAPH;
            case "window" -> WINDOW;
            case "nccl" -> NCCL;
            default -> SPLIT;
        };
    }

    /** The name of the API's method. */
    public String method() {
        return method;
    }

    /** Tells it from a method of the same name that takes spans. */
    String form() {
        return takesCodec ? method + " with a codec" : method;
    }
}
