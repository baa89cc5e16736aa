package io.rankwire.internal.startup;

import io.rankwire.internal.bootstrap.Bootstrap;
import io.rankwire.internal.bootstrap.Bootstraps;
import io.rankwire.internal.settings.Settings;

/**
 * Does what most ranks do first, so that the JVM records the classes that it takes. It is in this jar because a cache
 * serves only class paths that begin with the jars that it was made from.
 */
public final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] args) {
        Bootstrap job = Bootstraps.connect(Settings.ofProcess());
        job.exchange(new byte[1]);
        System.out.printf("rank %d of %d%n", job.rank(), job.size());
        job.close(new byte[0]);
    }
}
