package io.rankwire.launcher.agent;

import io.rankwire.internal.control.Daemons;
import io.rankwire.internal.control.Fields;
import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.internal.control.HostGather;
import io.rankwire.internal.control.HostShare;
import io.rankwire.internal.control.LaunchedRank;
import io.rankwire.internal.control.Link;
import io.rankwire.internal.control.Listener;
import io.rankwire.internal.settings.Encryption;
import io.rankwire.internal.settings.PortRange;
import io.rankwire.launcher.TaskLimit;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/**
 * The ranks of one host. They connect to it on loopback, and it speaks for them to {@code jrun}, so no rank needs to
 * know an address of another machine in order to join.
 */
public final class Agent implements AutoCloseable {
    /** How long a rank's contribution waits for those of the others. */
    private static final long GATHER_MS = 250;

    private final Order order;
    private final Path scratch;
    private final boolean remote;
    private final Consumer<Frame> launcher;
    private final HostGather gather;
    private final HostShare share;
    private final Reaper reaper;
    private final Listener listener;
    private final List<Jvm> jvms = new CopyOnWriteArrayList<>();
    private final Map<Integer, Jvm> jvmOfRank = new ConcurrentHashMap<>();
    private boolean stopping;
    private volatile boolean closed;

    /**
     * Starts no rank yet.
     *
     * @param scratch a private folder, which the agent removes at its end
     * @param launcher is called from many threads
     */
    public Agent(Order order, Path scratch, boolean remote, Consumer<Frame> launcher) throws IOException {
        this.order = order;
        this.scratch = scratch;
        this.remote = remote;
        this.launcher = launcher;
        gather = new HostGather(order.ranks().size(), launcher);
        share = new HostShare(scratch, order.ranks().size());
        reaper = new Reaper(scratch, order.job().grace());
        listener = new Listener(
                LaunchedRank.agentAddress(),
                PortRange.ANY,
                order.job().secret(),
                order.job().tls() ? Encryption.ALWAYS : Encryption.NEVER);
    }

    /** Takes a frame from {@code jrun}. It never waits for a rank. */
    public void accept(Frame frame) {
        try {
            switch (frame.kind()) {
                case FILE -> store(Fields.split(frame.body()));
                case START -> Daemons.start("jrun-start", this::start);
                case STOP -> stop(frame.value() != 0);
                case SIGNAL -> signal(frame.text());
                case INPUT -> Daemons.start("jrun-input", () -> input(frame.body()));
                default -> {
                    Frame shared = share.forRanks(frame);
                    jvms.forEach(jvm -> jvm.send(shared));
                }
            }
        } catch (IOException e) {
            broken(e);
        }
    }

    /** Ends the ranks that remain, within the grace time, and removes the scratch folder. */
    @Override
    public void close() {
        synchronized (this) {
            stopping = true;
        }
        closed = true;
        listener.close();
        reaper.finish();
    }

    private void store(List<byte[]> nameAndPiece) throws IOException {
        Path file = scratch.resolve(new String(nameAndPiece.getFirst(), StandardCharsets.UTF_8))
                .normalize();
        if (!file.startsWith(scratch.normalize())) throw new IOException("refused to write " + file);
        Files.createDirectories(file.getParent());
        Files.write(file, nameAndPiece.getLast(), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    private void start() {
        try {
            var commands = new RankCommands(order, scratch, listener.port(), remote);
            listener.start(this::serve);
            for (List<Integer> localRanks : commands.jvms()) {
                start(localRanks, commands);
            }
            launcher.accept(Frame.of(Kind.READY, -1, 0));
            Standbys.ofScript().settle();
            while (Daemons.sleep(GATHER_MS) && !closed) gather.flush();
        } catch (IOException | IllegalArgumentException | OutOfMemoryError e) {
            broken(e);
        }
    }

    private synchronized void start(List<Integer> localRanks, RankCommands commands) throws IOException {
        List<Integer> ranks = localRanks.stream()
                .map(local -> order.ranks().get(local).rank())
                .toList();
        JvmCommand command = commands.command(localRanks);
        if (stopping) {
            for (int rank : ranks) launcher.accept(Frame.of(Kind.EXITED, rank, 1));
            return;
        }
        // Inherited, so that input which the program never reads is left for whoever started jrun.
        if (ranks.contains(0) && !remote) command.builder().redirectInput(Redirect.INHERIT);
        Process process = Standbys.ofScript().adopt(command);
        if (process == null) process = command.builder().start();
        reaper.watch(process.pid());
        if (!ranks.contains(0)) process.getOutputStream().close();
        else if (remote)
            InputWatch.start(process, commands.inputWish(), () -> launcher.accept(Frame.of(Kind.INPUT, 0, 0)));
        boolean modular = order.ranks().get(localRanks.getFirst()).start().modular();
        var started = new Jvm(ranks, process, !modular, this::report);
        jvms.add(started);
        for (int rank : ranks) jvmOfRank.put(rank, started);
        Daemons.start("jrun-rank-" + ranks.getFirst(), () -> started.supervise(reaper));
    }

    private void report(Frame frame) {
        boolean explains = (frame.kind() == Kind.EXITED || frame.kind() == Kind.FAILED) && frame.body().length > 0;
        gather.accept(
                explains
                        ? Frame.of(frame.kind(), frame.rank(), frame.value(), TaskLimit.explain(frame.text()))
                        : frame);
    }

    /** Sends a signal, by its name, to all ranks. */
    void signal(String name) {
        reaper.signal(name);
    }

    private void serve(Link link) {
        Frame first = link.receive();
        Jvm jvm;
        synchronized (this) {
            jvm = first != null ? jvmOfRank.get(first.rank()) : null;
        }
        if (first != null && jvm != null) jvm.serve(link, first);
        else link.close();
    }

    private void input(byte[] bytes) {
        Jvm first = jvmOfRank.get(0);
        if (first != null && first.input(bytes)) launcher.accept(Frame.of(Kind.INPUT, 0, 0));
    }

    private synchronized void stop(boolean kill) {
        stopping = true;
        jvms.forEach(jvm -> jvm.stop(kill));
        reaper.signal("CONT"); // A stopped rank would not run its hooks.
    }

    private void broken(Throwable cause) {
        launcher.accept(Frame.of(Kind.BROKEN, -1, 0, TaskLimit.explain(String.valueOf(cause.getMessage()))));
    }
}
