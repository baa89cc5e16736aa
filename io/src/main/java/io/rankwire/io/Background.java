package io.rankwire.io;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** A file's asynchronous calls, each on a virtual thread. The collective ones run in the order of their starting. */
final class Background {
    private static final CompletableFuture<Boolean> NOTHING = CompletableFuture.completedFuture(true);

    /** These end when their calls do, however those end, and no callback of the program's holds them up. */
    private final Map<Long, CompletableFuture<Boolean>> pending = new ConcurrentHashMap<>();

    private volatile CompletableFuture<Boolean> lastCollective = NOTHING;
    private long started;

    synchronized CompletableFuture<Void> start(boolean collective, Team.Work work) {
        var result = new CompletableFuture<Void>();
        var ended = new CompletableFuture<Boolean>();
        CompletableFuture<Boolean> before = collective ? lastCollective : NOTHING;
        if (collective) lastCollective = ended;
        long number = started++;
        pending.put(number, ended);
        Thread.ofVirtual().name("rankwire-file").start(() -> {
            try {
                try {
                    before.join();
                    work.run();
                } finally {
                    pending.remove(number);
                    ended.complete(true);
                }
                result.complete(null);
            } catch (IOException | RuntimeException | Error e) {
                result.completeExceptionally(e);
            }
        });
        return result;
    }

    void awaitCollectives() {
        lastCollective.join();
    }

    void awaitAll() {
        List.copyOf(pending.values()).forEach(CompletableFuture::join);
    }
}
