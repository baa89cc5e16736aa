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
    private final String asyncMethod;

    Collective(String method) {
        this.method = method;
        this.asyncMethod = method.concat("Async"); // A + would link method handles while a rank starts.
    }

    /** The name of the API's method. */
    public String method() {
        return method;
    }

    /** The name of its blocking or its asynchronous form. */
    public String method(boolean async) {
        return async ? asyncMethod : method;
    }
}
