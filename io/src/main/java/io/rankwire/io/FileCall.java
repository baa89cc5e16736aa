package io.rankwire.io;

/** The collective calls on a file, by the names that errors and profiles give them. */
enum FileCall {
    CREATE("SharedFile.create"),
    OPEN("SharedFile.open"),
    READ_ALL("SharedFile.readAll"),
    WRITE_ALL("SharedFile.writeAll"),
    APPEND("SharedFile.append"),
    LINES("SharedFile.lines"),
    SET_SIZE("SharedFile.setSize"),
    SYNC("SharedFile.sync"),
    COMMIT("SharedFile.commit"),
    SAVE("Checkpoint.save"),
    LOAD("Checkpoint.open"),
    /** Last, so that a report shows it whatever the other ranks called. */
    CLOSE("close");

    private final String method;

    FileCall(String method) {
        this.method = method;
    }

    @Override
    public String toString() {
        return method;
    }
}
