package io.rankwire.internal.collective.plan.schedule;

/** The collective operations. */
public enum Collective {
    BARRIER("barrier"),
    BCAST("bcast"),
    REDUCE("reduce"),
    ALL_REDUCE("allReduce"),
    GATHER("gather"),
    SCATTER("scatter"),
    ALL_GATHER("allGather"),
    REDUCE_SCATTER("reduceScatter"),
    ALL_TO_ALL("allToAll"),
    SCAN("scan"),
    EXCLUSIVE_SCAN("exclusiveScan");

    private final String method;

    Collective(String method) {
        this.method = method;
    }

    /** The name of the API's method. */
    public String method() {
        return method;
    }
}
