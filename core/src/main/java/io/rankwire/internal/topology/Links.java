package io.rankwire.internal.topology;

/**
 * The job's links, the same on all ranks.
 *
 * @param rails how many links like {@code betweenHosts} each host has
 */
public record Links(Link withinHost, Link betweenHosts, int rails) {
    public Links {
        if (rails < 1) throw new IllegalArgumentException("a host needs at least one rail");
    }
}
