package io.rankwire.internal.collective.plan.schedule;

/**
 * What a group step takes of its busiest member, for the selector and the simulator.
 *
 * @param chunks how many chunks it posts or waits for
 * @param waits for how many of them it sits idle; the rest arrive while it works
 * @param turns how often it must give way to the others, if it shares their core
 * @param copiedBytes what it writes to shared memory and reads there
 * @param commonBytes operands that it only reads there, and that all the others read too
 * @param reducedBytes the length of all its operands but one
 */
public record GroupWork(
        double chunks, int waits, double turns, double copiedBytes, double commonBytes, double reducedBytes) {
    /** {@code bytes} is the whole vector, or all blocks together. */
    public static GroupWork of(Collective pattern, int members, double bytes) {
        double others = (members - 1.0) / members;
        return switch (pattern) {
            case ALL_REDUCE -> {
                if (bytes * members <= GroupStep.WHOLE_VECTOR_BYTES)
                    yield new GroupWork(1, 1, 1, bytes, (members - 1) * bytes, (members - 1) * bytes);
                // Each chunk of results has to wait for the chunk of operands before it.
                double chunks = 2 * Math.max(1, others * bytes / GroupStep.CHUNK_BYTES);
                yield new GroupWork(chunks, 2, chunks, (2 * others + 1) * bytes, 0, others * bytes);
            }
            case REDUCE -> pipelined(bytes, (members - 1) * bytes, (members - 1) * bytes);
            case REDUCE_SCATTER -> pipelined(others * bytes, 2 * others * bytes, others * bytes);
            // As for messages, one member's copy in and another's copy out count as one pass.
            case ALL_TO_ALL, SCATTER -> pipelined(others * bytes, others * bytes, 0);
            case GATHER -> pipelined(bytes / members, others * bytes, 0);
            case ALL_GATHER -> pipelined(bytes / members, bytes, 0);
            default -> pipelined(bytes, bytes, 0);
        };
    }

    /** For a step whose blocks are even. */
    public static GroupWork of(GroupStep step, int unitBytes) {
        int members = step.group().size();
        double bytes = switch (step.pattern()) {
            case BARRIER, BCAST, REDUCE, ALL_REDUCE -> (double) step.count() * unitBytes;
            default -> (double) Math.max(step.longest(), step.count()) * unitBytes * members;
        };
        return of(step.pattern(), members, bytes);
    }

    private static GroupWork pipelined(double postedBytes, double copiedBytes, double reducedBytes) {
        double chunks = Math.max(1, postedBytes / GroupStep.CHUNK_BYTES);
        return new GroupWork(chunks, 1, 1, copiedBytes, 0, reducedBytes);
    }
}
