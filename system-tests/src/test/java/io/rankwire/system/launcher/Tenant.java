package io.rankwire.system.launcher;

import io.rankwire.Job;
import io.rankwire.JoinOptions;
import io.rankwire.Rankwire;
import io.rankwire.RankwireException;
import io.rankwire.Span;

/** A service that runs one of two ranks of a token's job, which deadlocks, and then goes on with its own work. */
public final class Tenant {
    private Tenant() {}

    public static void main(String[] args) {
        int rank = Integer.parseInt(args[0]);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran")));
        try (Job job = Rankwire.join(JoinOptions.defaults().token(System.getenv("TOKEN"), rank, 2))) {
            job.world().recv(Span.of(new int[1]), 1 - rank, 0);
        } catch (RankwireException e) {
            System.out.println("caught " + e.getMessage());
        }
        System.out.println("still alive");
    }
}
