package io.rankwire.internal.control;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;

/**
 * A socket that can hold back what it has read until the heap has room. TLS allocates as it decodes a record, and cannot
 * go on after an {@link OutOfMemoryError} in there.
 */
sealed class PatientSocket extends Socket permits PolledSocket {
    private volatile boolean patient;

    /** Accepts such sockets. */
    static final class Server extends ServerSocket {
        Server() throws IOException {}

        @Override
        public PatientSocket accept() throws IOException {
            var socket = new PatientSocket();
            implAccept(socket);
            return socket;
        }
    }

    PatientSocket() {
        super(Proxy.NO_PROXY);
    }

    /** Applies to streams that are taken from now on. */
    PatientSocket becomePatient() {
        patient = true;
        return this;
    }

    InputStream rawInput() throws IOException {
        return super.getInputStream();
    }

    @Override
    public InputStream getInputStream() throws IOException {
        if (!patient) return rawInput();
        return new FilterInputStream(rawInput()) {
            @Override
            public int read(byte[] buffer, int offset, int bytes) throws IOException {
                int read = in.read(buffer, offset, bytes);
                Shortage.awaitRoom();
                return read;
            }
        };
    }
}
