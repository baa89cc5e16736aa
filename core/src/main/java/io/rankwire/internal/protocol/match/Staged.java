package io.rankwire.internal.protocol.match;

import io.rankwire.internal.memory.Device;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.progress.Task;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What a transfer of device memory has besides. A flow takes the place of its region, so that the device's copies run
 * beside the transport's.
 */
public abstract sealed class Staged implements Task, Operation.Listener {
    final Agenda agenda;
    private final Transfer transfer;
    private final Device.Flow flow;

    /** Whether it is matched, and so polled. */
    boolean moving;

    private Staged(Transfer transfer, Device.Flow flow, Agenda agenda) {
        this.transfer = transfer;
        this.flow = flow;
        this.agenda = agenda;
    }

    /** For a transfer that was prepared just now, on the thread of its call. */
    public static void attach(Transfer transfer, Device device, Agenda agenda) {
        if (transfer.bytes == 0) return;
        switch (transfer) {
            case Send send -> attach(send, device.read(send.region, send.offset, send.bytes), agenda);
            case Receive receive -> attach(receive, device.write(receive.region, receive.offset), agenda);
        }
    }

    public static void attach(Send send, Device.Reader reader, Agenda agenda) {
        new Outgoing(send, reader, agenda).replaceRegion();
    }

    public static void attach(Receive receive, Device.Writer writer, Agenda agenda) {
        new Incoming(receive, writer, agenda).replaceRegion();
    }

    final void replaceRegion() {
        transfer.staged = this;
        transfer.region = flow;
        transfer.offset = 0;
        transfer.addListener(this);
    }

    /** Ends the transfer, for which the transport has done all that it will. */
    public void finish() {
        release();
        agenda.finish(transfer);
    }

    @Override
    public final void onDone(Operation done) {
        release();
    }

    @Override
    public final long arm() {
        return Device.POLL_NS;
    }

    final void startMoving() {
        if (!moving) agenda.keepPolling(this);
        moving = true;
    }

    /** Returns whether the flow has failed. */
    final boolean noteFailure() {
        RuntimeException cause = flow.failure();
        if (cause != null)
            transfer.fail(new Failure(Failure.Kind.OTHER, -1, String.valueOf(cause.getMessage()), cause));
        return cause != null;
    }

    final void release() {
        if (!equals(transfer.staged)) return;
        transfer.staged = null;
        if (moving) agenda.stopPolling(this);
        flow.close();
    }

    /** A send. It always goes by rendezvous, so its envelope keeps its place while the device is busy. */
    public static final class Outgoing extends Staged {
        private final Send send;
        private final Device.Reader reader;

        private Outgoing(Send send, Device.Reader reader, Agenda agenda) {
            super(send, reader, agenda);
            this.send = send;
            this.reader = reader;
        }

        /** How many bytes before {@code end} can be handed to a lane now. */
        public long ready(long end) {
            startMoving();
            long bytes = reader.fetch(send.position, end);
            return noteFailure() ? 0 : bytes;
        }

        /** The rendezvous drives it. It is polled only to keep sleeps short. */
        @Override
        public int advance() {
            return 0;
        }
    }

    /** A receive. It ends when its bytes are on the device. */
    public static final class Incoming extends Staged {
        private final Receive receive;
        private final Device.Writer writer;
        private @Nullable LongConsumer sender;
        private long granted = Device.WINDOW_BYTES;
        private long stored;
        private boolean arrived;

        private Incoming(Receive receive, Device.Writer writer, Agenda agenda) {
            super(receive, writer, agenda);
            this.receive = receive;
            this.writer = writer;
        }

        /** Has {@code grant} told each time that the sender may go on past its first window, and up to where. */
        public void pace(LongConsumer grant) {
            sender = grant;
        }

        void onMatch() {
            writer.expect(receive.limit);
            startMoving();
        }

        @Override
        public void finish() {
            arrived = true;
            advance();
        }

        @Override
        public int advance() {
            long before = stored;
            stored = writer.store();
            boolean lost = noteFailure() || (receive.failure() != null && !receive.isMisfit());
            if (arrived && (lost || stored == receive.limit || agenda.isClosing())) {
                if (!lost && stored < receive.limit) receive.fail(Failure.JOB_CLOSED);
                super.finish();
                return 1;
            }
            long room = lost ? receive.limit : Math.min(receive.limit, stored + Device.WINDOW_BYTES);
            if (sender != null && !arrived && room > granted && !agenda.isClosing()) {
                granted = room;
                sender.accept(room);
            }
            return stored > before ? 1 : 0;
        }
    }
}
