package io.rankwire.internal.control;

/** Ends the first exchange of a process that has come late, and must wait in the job's {@link Lobby}. */
public final class JobUnderWay extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Arrival arrival;

    public JobUnderWay(Arrival arrival) {
        super("the job is under way");
        this.arrival = arrival;
    }

    public Arrival arrival() {
        return arrival;
    }
}
