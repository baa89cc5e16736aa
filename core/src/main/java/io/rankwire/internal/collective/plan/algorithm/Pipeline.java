package io.rankwire.internal.collective.plan.algorithm;

/** How finely a pipeline cuts its vector. */
public final class Pipeline {
    /** Keeps schedules short. Filling the pipeline then adds at most 1/512 of the time for each of its stages. */
    public static final int MAX_SEGMENTS = 512;

    /** Smaller segments gain less than any model can tell. */
    private static final double MIN_SEGMENT_BYTES = 1024;

    private Pipeline() {}

    /**
     * The number that minimises (segments + fill) × (emptyNs + (wholeNs - emptyNs) / segments).
     *
     * @param fill the rounds that the pipeline takes beyond one for each segment
     * @param emptyNs a round without data
     * @param wholeNs a round with all of it
     */
    public static int segments(int fill, double emptyNs, double wholeNs, double bytes) {
        double best = Math.sqrt(Math.max(0, fill) * Math.max(0, wholeNs - emptyNs) / Math.max(1, emptyNs));
        return Math.clamp(Math.round(best), 1, mostSegments(bytes));
    }

    public static int mostSegments(double bytes) {
        return Math.clamp(Math.round(bytes / MIN_SEGMENT_BYTES), 1, MAX_SEGMENTS);
    }

    /** For a chain through the whole team, which fills at the pace of its average hop and flows at that of its slowest. */
    public static int chainSegments(Team team, double bytes, boolean reduces) {
        Pricing pricing = team.pricing();
        double emptyNs = pricing.shift(1, 1, 0, reduces);
        double dataNs = pricing.hop(bytes, reduces) - pricing.hop(0, reduces);
        return segments(team.size() - 2, emptyNs, emptyNs + dataNs, bytes);
    }

    /** A segment of {@code bytes} on its way along the chain. */
    public static Stage chainStage(Team team, double bytes, boolean reduces) {
        Pricing pricing = team.pricing();
        // The first segment meets no other on its way.
        double hop = Math.min(pricing.hop(bytes, reduces), pricing.fan(team.size() - 1, 1, bytes, reduces));
        return new Stage(1, (team.size() - 1) * hop, pricing.shift(1, 1, bytes, reduces));
    }
}
