package io.rankwire.transport.aeron;

import io.aeron.Aeron;
import io.aeron.CncFileDescriptor;
import io.aeron.driver.DriverConductor;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.MediaDriverVersion;
import io.aeron.driver.Receiver;
import io.aeron.driver.Sender;
import io.aeron.driver.buffer.LogFactory;
import io.aeron.driver.reports.LossReport;
import io.aeron.driver.status.SystemCounterDescriptor;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.agrona.BitUtil;
import org.agrona.ErrorHandler;
import org.agrona.LangUtil;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.CompositeAgent;
import org.agrona.concurrent.CountedErrorHandler;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.broadcast.BroadcastBufferDescriptor;
import org.agrona.concurrent.ringbuffer.ManyToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;
import org.agrona.concurrent.status.CountersReader;
import org.jspecify.annotations.Nullable;

/**
 * Puts a driver and its client together around a control buffer in this process's memory.
 *
 * <p>{@link MediaDriver#launch} insists on a folder with a {@code cnc.dat} of at least 11 MiB, which it fills through a
 * mapping: a full file system is then SIGBUS, and a kill leaves the folder. Aeron has no public way around that, so this
 * class takes the same steps through members that are not public. No other class may, and a new version of Aeron must be
 * checked against them.
 */
final class Assembly {
    /** Commands go one at a time. */
    private static final int COMMAND_BYTES = 64 << 10;

    /** The client reads events once a second, and every lane may end within one. */
    private static final int EVENT_BYTES_PER_LANE = 512;

    /** A lane takes 12, for its publication, its image and its socket, and the driver about 50. */
    private static final int COUNTERS_PER_LANE = 16;

    private static final int FIXED_COUNTERS = 128;

    /** For the logs of errors and of losses, which nobody reads. */
    private static final int REPORT_BYTES = 4096;

    private final ByteBuffer control;
    private final UnsafeBuffer layout;
    private final MediaDriver.Context context;

    /** Makes the control buffer for a driver with at most so many lanes. Closing the driver frees it. */
    Assembly(MediaDriver.Context context, int lanes) {
        this.context = context;
        int toDriver = COMMAND_BYTES + RingBufferDescriptor.TRAILER_LENGTH;
        int toClient = BitUtil.findNextPositivePowerOfTwo(Math.max(COMMAND_BYTES, lanes * EVENT_BYTES_PER_LANE))
                + BroadcastBufferDescriptor.TRAILER_LENGTH;
        int counters = FIXED_COUNTERS + lanes * COUNTERS_PER_LANE;
        int labels = counters * CountersReader.METADATA_LENGTH;
        int values = counters * CountersReader.COUNTER_LENGTH;
        control = ByteBuffer.allocateDirect(
                CncFileDescriptor.META_DATA_LENGTH + toDriver + toClient + labels + values + REPORT_BYTES);
        layout = CncFileDescriptor.createMetaDataBuffer(control);
        CncFileDescriptor.fillMetaData(
                layout,
                toDriver,
                toClient,
                labels,
                values,
                context.clientLivenessTimeoutNs(),
                REPORT_BYTES,
                System.currentTimeMillis(),
                ProcessHandle.current().pid(),
                context.filePageSize());
    }

    /** The sender, receiver and conductor as one agent, started. */
    Agent startDriver(LogFactory logs, ErrorHandler errors) {
        set(context, "cncByteBuffer", control);
        set(context, "cncMetaDataBuffer", layout);
        set(context, "logFactory", logs);
        set(context, "lossReport", new LossReport(new UnsafeBuffer(ByteBuffer.allocateDirect(REPORT_BYTES))));
        call(context, "concludeNullProperties");
        call(context, "resolveOsSocketBufLengths");
        call(context, "concludeCounters");
        var errorCount = context.systemCounters().get(SystemCounterDescriptor.ERRORS);
        set(context, "countedErrorHandler", new CountedErrorHandler(errors, errorCount));
        call(context, "concludeDependantProperties");
        context.errorHandler(errors); // In place of one that would first write each error to the log.
        DriverConductor conductor = create(DriverConductor.class);
        Receiver receiver = create(Receiver.class);
        Sender sender = create(Sender.class);
        call(call(context, "receiverProxy"), "receiver", receiver);
        call(call(context, "senderProxy"), "sender", sender);
        call(call(context, "driverConductorProxy"), "driverConductor", conductor);
        var driver = new CompositeAgent(sender, receiver, conductor);
        driver.onStart();
        return driver;
    }

    Aeron startClient(Aeron.Context clientContext) {
        var commands = new ManyToOneRingBuffer(CncFileDescriptor.createToDriverBuffer(control, layout));
        commands.nextCorrelationId(); // Aeron's ids start at 1.
        commands.consumerHeartbeatTime(System.currentTimeMillis());
        set(clientContext, "toDriverBuffer", commands);
        set(clientContext, "cncMetaDataBuffer", layout);
        // A view, which the client could not free under the driver even if its start failed.
        set(clientContext, "cncByteBuffer", control.duplicate());
        Aeron client = Aeron.connect(clientContext);
        set(clientContext, "cncByteBuffer", null);
        return client;
    }

    private <T> T create(Class<T> agent) {
        try {
            return open(agent.getDeclaredConstructor(MediaDriver.Context.class)).newInstance(context);
        } catch (ReflectiveOperationException e) {
            throw failure(e);
        }
    }

    private static void set(Object target, String field, @Nullable Object value) {
        try {
            open(target.getClass().getDeclaredField(field)).set(target, value);
        } catch (ReflectiveOperationException e) {
            throw failure(e);
        }
    }

    private static Object call(Object target, String method, Object... arguments) {
        Class<?>[] types = Stream.of(arguments).map(Object::getClass).toArray(Class<?>[]::new);
        try {
            return open(target.getClass().getDeclaredMethod(method, types)).invoke(target, arguments);
        } catch (ReflectiveOperationException e) {
            throw failure(e);
        }
    }

    /** Aeron's jars are automatic modules, and so open to all. */
    private static <T extends AccessibleObject> T open(T member) {
        member.setAccessible(true);
        return member;
    }

    private static IllegalStateException failure(ReflectiveOperationException e) {
        if (e instanceof InvocationTargetException) LangUtil.rethrowUnchecked(e.getCause());
        return new IllegalStateException(
                "Aeron " + MediaDriverVersion.MAJOR_VERSION + "." + MediaDriverVersion.MINOR_VERSION
                        + " is needed, and another version is on the class path (" + e + ")",
                e);
    }
}
