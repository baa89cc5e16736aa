package io.rankwire.internal.api.request;

import io.rankwire.Request;
import io.rankwire.Status;
import io.rankwire.internal.api.span.Arguments;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.progress.Several;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Waits for several requests at once. */
public final class Requests {
    /** With requests of several jobs, how long one job is waited on before the others are looked at. */
    private static final long SLICE_NS = 200_000;

    private Requests() {}

    public static long nanosOf(Duration timeout) {
        return Math.max(0, TimeUnit.NANOSECONDS.convert(Arguments.required(timeout, "timeout")));
    }

    public static List<Status> awaitAll(List<? extends Request> requests, long timeoutNs) {
        PendingRequest[] all = checked(requests);
        // Requests mostly finish in order and soon, and then nothing has to listen to each.
        int last = all.length - 1;
        while (last >= 0 && all[last].operation.isDone()) last--;
        if (last >= 0) all[last].awaitBriefly();
        var statuses = new Status[all.length];
        int plain = 0;
        while (plain < all.length && (statuses[plain] = all[plain].plainOutcome()) != null) plain++;
        if (plain < all.length) awaitOutcomes(all, statuses, timeoutNs);
        return Collections.unmodifiableList(Arrays.asList(statuses));
    }

    private static void awaitOutcomes(PendingRequest[] all, Status[] statuses, long timeoutNs) {
        awaitQuorum(all, all.length, timeoutNs);
        for (PendingRequest request : all) {
            if (request.operation.isDone()) request.collect();
        }
        // If some are unfinished, then one of the others has failed, and throws here.
        for (int i = 0; i < all.length; i++) {
            if (all[i].operation.isDone()) statuses[i] = all[i].outcome();
        }
    }

    public static int awaitAny(List<? extends Request> requests, long timeoutNs) {
        PendingRequest[] all = checked(requests);
        if (all.length == 0) throw new IllegalArgumentException("awaitAny: there is no request to wait for");
        awaitQuorum(all, 1, timeoutNs);
        int first = 0;
        while (!all[first].operation.isDone()) first++;
        all[first].collect();
        return first;
    }

    /** Returns once {@code needed} requests are done or one has failed. */
    private static void awaitQuorum(PendingRequest[] requests, int needed, long timeoutNs) {
        long startNs = 0;
        for (int turn = 0; ; turn++) {
            int done = 0;
            for (PendingRequest request : requests) {
                if (!request.operation.isDone()) continue;
                if (++done == needed || request.operation.failure() != null) return;
            }
            if (needed == 0) return;
            if (turn == 0 && timeoutNs != Long.MAX_VALUE) startNs = System.nanoTime();
            long leftNs =
                    timeoutNs == Long.MAX_VALUE || turn == 0 ? timeoutNs : timeoutNs - (System.nanoTime() - startNs);
            awaitInOneJob(requests, turn, needed == 1, leftNs, timeoutNs);
        }
    }

    private static void awaitInOneJob(PendingRequest[] requests, int turn, boolean any, long leftNs, long timeoutNs) {
        int start = turn % requests.length;
        for (int i = 0; i < requests.length && requests[start].operation.isDone(); i++)
            start = (start + 1) % requests.length;
        Engine engine = requests[start].member.engine;
        List<Operation> operations = new ArrayList<>(requests.length);
        engine.enter();
        try {
            for (PendingRequest request : requests) {
                if (request.member.engine.equals(engine)) operations.add(request.awaitable());
            }
            long sliceNs = operations.size() == requests.length ? leftNs : Math.min(leftNs, SLICE_NS);
            var quorum = new Several(engine.agenda(), operations, any ? 1 : operations.size());
            engine.await(quorum, sliceNs, true);
            quorum.dismiss();
            if (quorum.isDone()) return;
            if (sliceNs == leftNs || Thread.currentThread().isInterrupted()) {
                throw PendingRequest.gaveUp(engine, quorum, timeoutNs);
            }
            engine.waits().missed(quorum);
        } catch (Error e) {
            throw engine.fail(e);
        } finally {
            engine.leave();
        }
    }

    private static PendingRequest[] checked(List<? extends Request> requests) {
        var all = new PendingRequest
                [Arguments.required(requests, "list of requests").size()];
        int index = 0;
        for (Request request : requests) {
            all[index] = (PendingRequest) Arguments.required(request, "request");
            all[index++].checkThread();
        }
        return all;
    }
}
