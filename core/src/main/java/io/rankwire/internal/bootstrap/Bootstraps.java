package io.rankwire.internal.bootstrap;

import io.rankwire.internal.settings.Settings;

/** Finds out what started this process, and connects to it. */
public final class Bootstraps {
    private Bootstraps() {}

    /** This process's bootstrap. With no launcher it is a job of one rank. */
    public static Bootstrap connect(Settings settings) {
        return ThreadBootstrap.group(1, Machine.name(settings), (status, reason) -> {
                    System.err.println("rankwire: rank 0 aborted the job: " + reason);
                    Runtime.getRuntime().halt(status);
                })
                .getFirst();
    }
}
