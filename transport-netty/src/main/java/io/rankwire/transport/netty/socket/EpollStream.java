package io.rankwire.transport.netty.socket;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.netty.channel.epoll.LinuxSocket;
import io.rankwire.internal.control.Silence;
import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.os.ArraySocket;
import io.rankwire.internal.os.Libc;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;

/** A native socket. Each read or write is one system call, straight on the memory that it is given. */
final class EpollStream implements ArrayStream {
    static final int SCRATCH_BYTES = 128;

    // From linux/in.h, linux/tcp.h and linux/sockios.h.
    private static final int IPPROTO_TCP = 6;
    private static final int TCP_KEEPIDLE = 4;
    private static final int TCP_KEEPINTVL = 5;
    private static final int TCP_KEEPCNT = 6;
    private static final int TCP_INFO = 11;
    private static final int TCP_RTO_MAX_MS = 44;
    private static final int SIOCOUTQ = 0x5411;

    // In struct tcp_info.
    private static final int RETRANSMITS = 2;
    private static final int PROBES = 3;
    private static final int LAST_ACK_RECEIVED = 56;
    private static final int INFO_BYTES = 64;

    /** Longer than the first three retransmissions take, which a congested switch may well drop. */
    private static final long SILENT_MS = 1_500;

    private static final MemorySegment IOCTL = Libc.function("ioctl");
    private static final MemorySegment GETSOCKOPT = Libc.function("getsockopt");

    private static final MemorySegment SETSOCKOPT = Libc.function("setsockopt");

    private final EpollSockets sockets;
    private final LinuxSocket socket;
    private final long scratch;
    private final long timeoutMs;
    private final Silence silence;
    private boolean connected;
    private boolean awaitsRoom;

    /** The first look since the last answer, and how many packets were unanswered then. */
    private long doubtNs;

    private int unansweredAtDoubt;

    EpollStream(EpollSockets sockets, LinuxSocket socket, boolean connected, Duration hostTimeout) throws IOException {
        this.sockets = sockets;
        this.socket = socket;
        this.scratch = sockets.scratch;
        this.timeoutMs = hostTimeout.toMillis();
        this.silence = new Silence(hostTimeout);
        this.connected = connected;
        this.awaitsRoom = !connected;
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        var keepAlive = Silence.KeepAlive.of(hostTimeout);
        socket.setIntOpt(IPPROTO_TCP, TCP_KEEPIDLE, keepAlive.idleSeconds());
        socket.setIntOpt(IPPROTO_TCP, TCP_KEEPINTVL, keepAlive.intervalSeconds());
        socket.setIntOpt(IPPROTO_TCP, TCP_KEEPCNT, keepAlive.probes());
        limitBackOff();
    }

    /**
     * Lets the connection resume soon after a partition, and be given up soon after the time-out. The kernel itself gives
     * up after 15 retransmissions, which then still take over twice the time-out. Before Linux 6.15 this fails, and both
     * take longer.
     */
    private void limitBackOff() {
        Raw.putInt(scratch, Math.clamp(timeoutMs / 5, 1_000, 120_000));
        Libc.call(SETSOCKOPT, socket.intValue(), IPPROTO_TCP, TCP_RTO_MAX_MS, scratch, Integer.BYTES, 0);
    }

    @Override
    public void onReady(Runnable handler) {
        sockets.handle(socket, handler);
    }

    @Override
    public boolean establish() throws IOException {
        // Netty's check only asks for an error, which a connection that is still under way does not have either.
        if (!connected && socket.finishConnect() && socket.remoteAddress() != null) {
            connected = true;
            awaitRoom(false);
        }
        return connected;
    }

    @Override
    public boolean isConnected() {
        return connected;
    }

    @Override
    public int read(long address, int bytes) throws IOException {
        return socket.recvAddress(address, 0, bytes);
    }

    @Override
    public int write(long first, int firstBytes, long second, int secondBytes) throws IOException {
        if (secondBytes == 0) return socket.sendAddress(first, 0, firstBytes);
        if (firstBytes == 0) return socket.sendAddress(second, 0, secondBytes);
        Raw.putLong(scratch, first);
        Raw.putLong(scratch + 8, firstBytes);
        Raw.putLong(scratch + 16, second);
        Raw.putLong(scratch + 24, secondBytes);
        return (int) socket.writevAddresses(scratch, 2);
    }

    @Override
    public int read(MemorySegment to, int bytes) throws IOException {
        int read = sockets.arrays().receive(socket.intValue(), to, bytes);
        return read == ArraySocket.END ? END : read;
    }

    /** An array cannot be named in an {@code iovec}, so this takes two calls, which the kernel joins. */
    @Override
    public int write(long first, int firstBytes, MemorySegment second, int secondBytes) throws IOException {
        ArraySocket arrays = sockets.arrays();
        int sent = firstBytes == 0 ? 0 : arrays.send(socket.intValue(), Raw.ALL.asSlice(first), firstBytes, true);
        if (sent < firstBytes) return sent;
        try {
            return sent + arrays.send(socket.intValue(), second, secondBytes, false);
        } catch (IOException e) {
            if (sent == 0) throw e;
            return sent; // The peer may get these bytes and acknowledge them. The next write fails again.
        }
    }

    @Override
    public void awaitRoom(boolean wanted) throws IOException {
        if (wanted != awaitsRoom) sockets.awaitRoom(socket, wanted);
        awaitsRoom = wanted;
    }

    @Override
    public int unacknowledged() {
        return Libc.callInt(IOCTL, socket.intValue(), SIOCOUTQ, scratch) == 0 ? Raw.getInt(scratch) : -1;
    }

    /**
     * Keep-alives stop while data is waiting. {@code TCP_USER_TIMEOUT} covers that case, but also ends a connection
     * whose paused reader keeps its window shut. That reader's kernel does answer, which clears both counts.
     */
    @Override
    public Health health(long nowNs) {
        long length = scratch + INFO_BYTES;
        Raw.putInt(length, INFO_BYTES);
        if ((int) Libc.call(GETSOCKOPT, socket.intValue(), IPPROTO_TCP, TCP_INFO, scratch, length, 0) != 0)
            return Health.ANSWERING;
        int unanswered =
                Math.max(Raw.ALL.get(JAVA_BYTE, scratch + RETRANSMITS), Raw.ALL.get(JAVA_BYTE, scratch + PROBES));
        long unheardMs = Integer.toUnsignedLong(Raw.getInt(scratch + LAST_ACK_RECEIVED));
        if (silence.isCutOff(unanswered, nowNs) && unheardMs > timeoutMs) return Health.CUT_OFF;
        long doubtMs = (nowNs - doubtNs) / 1_000_000;
        if (unansweredAtDoubt > 0 && unanswered > 0 && unheardMs >= doubtMs)
            return unanswered > unansweredAtDoubt && doubtMs >= SILENT_MS ? Health.SILENT : Health.ANSWERING;
        doubtNs = nowNs;
        unansweredAtDoubt = unanswered;
        return Health.ANSWERING;
    }

    @Override
    public void close() {
        if (socket.isOpen()) sockets.release(socket);
    }
}
