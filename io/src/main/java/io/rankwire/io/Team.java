package io.rankwire.io;

import io.rankwire.Codec;
import io.rankwire.CollectiveMismatchException;
import io.rankwire.Communicator;
import io.rankwire.RankFailedException;
import io.rankwire.RankwireException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The ranks that share one file, on a communicator of their own. For one collective call at a time.
 *
 * <p>A rank whose part of a call fails keeps the cause, and goes on to the next {@link #agree}, which throws it on all
 * ranks. Every call begins with an agreement. So a rank that closes the file early can leave a report for the one that
 * the others make next, and they do not wait for it in vain.
 */
final class Team {
    /** A part of a call that can fail. */
    interface Work {
        void run() throws IOException;
    }

    /** A whole call. */
    interface Body<T> {
        T run() throws IOException;
    }

    final Communicator comm;
    final Path path;
    private final List<String> hosts;
    private FileCall call;
    private String callName;
    private boolean inCall;
    private @Nullable Exception failure;

    /** Why the ranks make no more calls together, if they do not. */
    private volatile @Nullable String parted;

    private Team(Communicator comm, Path path, FileCall call) {
        this.comm = comm;
        this.path = path;
        this.call = call;
        this.callName = call.toString();
        this.hosts = comm.allGather(comm.job().hostName(), Codec.STRING);
    }

    /** It is a collective. */
    static Team form(Communicator parent, Path path, FileCall call) {
        if (parent == null || path == null)
            throw new IllegalArgumentException(call + ": the communicator or the path is null");
        Communicator comm = null;
        try {
            comm = parent.dup();
            return new Team(comm, path, call);
        } catch (RankwireException e) {
            if (comm != null) comm.close();
            throw e instanceof RankFailedException lost ? renamed(lost, path + ": " + call + " failed") : e;
        }
    }

    /** Runs a collective call under its name. One inside another is a part of that. */
    <T> T make(FileCall kind, Body<T> body) throws IOException {
        return make(kind, kind.toString(), body);
    }

    /** Likewise, for a form of the call that has a name of its own. Ranks may differ in the form. */
    <T> T make(FileCall kind, String name, Body<T> body) throws IOException {
        if (inCall) return body.run();
        String reason = parted;
        if (reason != null) throw new IOException(path + ": " + name + " failed: " + reason);
        call = kind;
        callName = name;
        inCall = true;
        try (var _ = comm.job().region(name)) {
            return body.run();
        } catch (RankFailedException e) {
            parted = e.getMessage();
            String lost = e.ranks().stream().map(hosts::get).distinct().collect(Collectors.joining(", "));
            throw renamed(e, path + ": " + name + " failed" + (lost.isEmpty() ? "" : " on host " + lost));
        } finally {
            inCall = false;
            failure = null;
        }
    }

    /** Does this rank's part, unless an earlier one has failed. */
    void attempt(Work work) {
        try {
            if (failure == null) work.run();
        } catch (IOException | RuntimeException e) {
            failure = e;
        }
    }

    /** Throws on all ranks if one has failed. Otherwise returns the greatest of each of up to four numbers. */
    long[] agree(long... numbers) throws IOException {
        Exception own = failure;
        failure = null;
        Report report = report(call, own, numbers);
        comm.allReduce(report.span(), Report.MERGE);
        FileCall last = report.call(true);
        if (last == FileCall.CLOSE) parted = who(report.caller(true)) + " has closed the file";
        if (own instanceof RuntimeException unchecked) throw unchecked;
        if (report.hasFailure()) {
            IOException thrown = report.trouble().toException(path, callName + " failed on " + who(report.culprit()));
            if (own != null) thrown.initCause(own);
            throw thrown;
        }
        if (last == FileCall.CLOSE) throw new IOException(path + ": " + callName + " failed: " + parted);
        if (last != report.call(false)) {
            throw new CollectiveMismatchException(path + ": rank " + report.caller(true) + " called " + last
                    + ", rank " + report.caller(false) + " called " + report.call(false)
                    + "; every rank must make the same calls on a file, in the same order");
        }
        return report.numbers();
    }

    /** As {@link #agree}, and throws unless all ranks pass the same number. */
    void agreeOn(long number, String what) throws IOException {
        long[] greatest = agree(number, ~number);
        if (greatest[0] != ~greatest[1])
            throw new CollectiveMismatchException(path + ": " + callName + ": every rank must pass the same " + what);
    }

    /** The exception for a failure in a call that this rank made alone. */
    IOException failedHere(String method, IOException cause) {
        IOException thrown = Trouble.of(cause).toException(path, method + " failed on " + who(comm.rank()));
        thrown.initCause(cause);
        return thrown;
    }

    /** Says that all ranks know that there will be no more calls. */
    void part() {
        parted = "the file is closed";
    }

    /** Waits for nobody. Ranks that make another call hear that this one has left, and of {@code cause}. */
    void leave(@Nullable Exception cause) {
        try {
            if (parted == null)
                comm.allReduceAsync(report(FileCall.CLOSE, cause).span(), Report.MERGE);
        } catch (IllegalArgumentException | RankwireException jobIsOver) {
            // The others hear of that instead.
        } finally {
            part();
            comm.close();
        }
    }

    private Report report(FileCall name, @Nullable Exception cause, long... numbers) {
        var report = new Report(name, comm.rank(), numbers);
        if (cause != null) report.fail(comm.rank(), Trouble.of(cause));
        return report;
    }

    private String who(int rank) {
        return "rank " + rank + " (host " + hosts.get(rank) + ")";
    }

    /** Its message begins with the name of a collective that the program never called. */
    private static RankFailedException renamed(RankFailedException lost, String title) {
        String reason = String.valueOf(lost.getMessage()).replaceFirst("^\\w+ #\\d+ on \\S+: ", "");
        var thrown = new RankFailedException(
                title + ": " + reason,
                lost.ranks().stream().mapToInt(Integer::intValue).toArray());
        thrown.setStackTrace(lost.getStackTrace());
        return thrown;
    }
}
