package io.rankwire.internal.control;

/**
 * How a process comes to a job that is under way.
 *
 * @param place the rank of the job's first world that it was started to replace, or {@link #ANYWHERE}
 * @param party names those that were started together, and are appended together in the order of {@code partyRank}
 */
public record Arrival(int place, long party, int partyRank, int partySize) {
    public static final int ANYWHERE = -1;

    public static Arrival alone(int place) {
        return new Arrival(place, 0, 0, 1);
    }
}
