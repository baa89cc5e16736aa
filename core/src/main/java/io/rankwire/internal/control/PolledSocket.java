package io.rankwire.internal.control;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketOption;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A channel as a socket whose streams stop blocking once it is {@link #register}ed, so that the JDK's TLS socket works on
 * it before and after. A read then throws {@link NoInput} where it would wait, and a write keeps what the kernel has no
 * room for. Thread-safe.
 */
final class PolledSocket extends PatientSocket {
    /** A time-out, since that is the one exception after which a TLS socket can go on. */
    static final class NoInput extends SocketTimeoutException {
        private static final long serialVersionUID = 1;
    }

    /** Shared, so that polling needs no room in the heap. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    private static final NoInput NO_INPUT = new NoInput();

    private final SocketChannel channel;
    private final Socket plain;
    private final Queue<ByteBuffer> backlog = new ConcurrentLinkedQueue<>();
    private volatile @Nullable SelectionKey key;
    private volatile Runnable onClose = () -> {};

    /** The kernel reports an error once, and the reader must get it even if a writer did. */
    private @Nullable IOException broken;

    PolledSocket(SocketChannel channel) {
        this.channel = channel;
        this.plain = channel.socket();
    }

    /** {@code closed} runs on the thread that closes it, since a selector says nothing of that. It may be repeated. */
    void register(Selector selector, Object attachment, Runnable closed) throws IOException {
        onClose = closed;
        channel.configureBlocking(false);
        // The selector's thread must not find it ready before the key is stored.
        SelectionKey registered = channel.register(selector, 0, attachment);
        key = registered;
        try {
            registered.interestOps(SelectionKey.OP_READ);
        } catch (CancelledKeyException closedMeanwhile) {
            throw new IOException(closedMeanwhile);
        }
    }

    /** For a socket whose input has ended, and that would be ready for ever. */
    void unregister() {
        SelectionKey registered = key;
        if (registered != null) registered.cancel();
    }

    /** Writes what the kernel has room for, and returns whether nothing is left. */
    synchronized boolean flush() {
        try {
            for (ByteBuffer next = backlog.peek(); next != null; next = backlog.peek()) {
                channel.write(next);
                if (next.hasRemaining()) break;
                backlog.remove();
            }
        } catch (IOException e) {
            if (broken == null) broken = e;
            backlog.clear();
        } catch (OutOfMemoryError beforeAnyByteLeft) {
            // The selector asks again.
        }
        awaitRoom(!backlog.isEmpty());
        return backlog.isEmpty();
    }

    @Override
    InputStream rawInput() throws IOException {
        InputStream blocking = plain.getInputStream();
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] buffer, int offset, int bytes) throws IOException {
                if (key == null || bytes == 0) return blocking.read(buffer, offset, bytes);
                for (int attempt = 0; ; attempt++) {
                    try {
                        return readNow(ByteBuffer.wrap(buffer, offset, bytes));
                    } catch (OutOfMemoryError beforeAnyByteCame) {
                        Shortage.pause(beforeAnyByteCame, attempt);
                    }
                }
            }
        };
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
        OutputStream blocking = plain.getOutputStream();
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] buffer, int offset, int bytes) throws IOException {
                if (key == null) {
                    blocking.write(buffer, offset, bytes);
                    return;
                }
                backlog.add(ByteBuffer.wrap(Arrays.copyOfRange(buffer, offset, offset + bytes)));
                PolledSocket.this.flush();
            }
        };
    }

    @Override
    public void close() throws IOException {
        try {
            channel.close();
        } finally {
            onClose.run();
        }
    }

    private synchronized int readNow(ByteBuffer into) throws IOException {
        int read = channel.read(into);
        if (read == 0) throw NO_INPUT;
        if (read < 0 && broken != null) throw broken;
        return read;
    }

    private void awaitRoom(boolean wanted) {
        SelectionKey registered = key;
        int interest = SelectionKey.OP_READ | (wanted ? SelectionKey.OP_WRITE : 0);
        try {
            if (registered == null || registered.interestOps() == interest) return;
            registered.interestOps(interest);
            registered.selector().wakeup();
        } catch (CancelledKeyException closedMeanwhile) {
            // Then nothing more will leave.
        }
    }

    // The rest is what Link and the TLS socket ask of a socket.

    @Override
    public boolean isConnected() {
        return plain.isConnected();
    }

    @Override
    public boolean isBound() {
        return plain.isBound();
    }

    @Override
    public boolean isClosed() {
        return plain.isClosed();
    }

    @Override
    public boolean isInputShutdown() {
        return plain.isInputShutdown();
    }

    @Override
    public boolean isOutputShutdown() {
        return plain.isOutputShutdown();
    }

    @Override
    public void shutdownInput() throws IOException {
        plain.shutdownInput();
    }

    @Override
    public void shutdownOutput() throws IOException {
        plain.shutdownOutput();
    }

    @Override
    public InetAddress getInetAddress() {
        return plain.getInetAddress();
    }

    @Override
    public InetAddress getLocalAddress() {
        return plain.getLocalAddress();
    }

    @Override
    public int getPort() {
        return plain.getPort();
    }

    @Override
    public int getLocalPort() {
        return plain.getLocalPort();
    }

    @Override
    public int getSoTimeout() throws SocketException {
        return plain.getSoTimeout();
    }

    @Override
    public void setSoTimeout(int timeoutMs) throws SocketException {
        plain.setSoTimeout(timeoutMs);
    }

    @Override
    public int getSoLinger() throws SocketException {
        return plain.getSoLinger();
    }

    @Override
    public void setSoLinger(boolean on, int seconds) throws SocketException {
        plain.setSoLinger(on, seconds);
    }

    @Override
    public void setTcpNoDelay(boolean on) throws SocketException {
        plain.setTcpNoDelay(on);
    }

    @Override
    public void setKeepAlive(boolean on) throws SocketException {
        plain.setKeepAlive(on);
    }

    @Override
    public Set<SocketOption<?>> supportedOptions() {
        return plain.supportedOptions();
    }

    @Override
    public <T> Socket setOption(SocketOption<T> name, T value) throws IOException {
        return plain.setOption(name, value);
    }
}
