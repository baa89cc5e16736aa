package io.rankwire.internal.algorithm;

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
        return Math.clamp(Math.round(Math.min(best, bytes / MIN_SEGMENT_BYTES)), 1, MAX_SEGMENTS);
    }

    /** For a chain through the whole team, which fills at the pace of its average hop and flows at that of its slowest. */
    public static int chainSegments(Team team, double bytes, boolean reduces) {
        Pricing pricing = team.pricing();
        double emptyNs = pricing.shift(1, 1, 0, reduces);
        double dataNs = pricing.hop(bytes, reduces) - pricing.hop(0, reduces);
        return segments(team.size() - 2, emptyNs, emptyNs + dataNs, bytes);
    }

    public static double chainCost(Team team, double bytes, boolean reduces) {
        if (team.size() == 1) return 0;
        int segments = chainSegments(team, bytes, reduces);
        Pricing pricing = team.pricing();
        double segment = bytes / segments;
        // The first segment meets no other on its way.
        double first = Math.min(pricing.hop(segment, reduces), pricing.fan(team.size() - 1, 1, segment, reduces));
        return (team.size() - 1) * first + (segments - 1) * pricing.shift(1, 1, segment, reduces);
    }
}
