package io.rankwire.internal.control.pmi;

import io.rankwire.internal.os.Descriptor;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/**
 * The PMI-1 wire protocol, which MPICH's Hydra and Slurm's pmi2 plugin both speak.
 *
 * <p>Slurm takes a command with one read of 1,024 bytes, so values go in hex, in pieces. All but the last end in "+".
 */
public final class PmiClient implements KeyValueStore {
    private static final int PIECE_CHARS = 512;
    private static final int MAX_PIECES = 64;

    /** The size, the rank and a debugging flag. */
    private static final int SET_LINES = 3;

    private final InputStream in;
    private final OutputStream out;
    private final int rank;
    private final int size;
    private final String space;

    PmiClient(InputStream in, OutputStream out, int rank, int size) throws IOException {
        this.in = new BufferedInputStream(in);
        this.out = out;
        this.rank = rank;
        this.size = size;
        ask("init pmi_version=1 pmi_subversion=1", "response_to_init");
        space = ask("get_my_kvsname", "my_kvsname").field("kvsname");
    }

    /** Whether a launcher has left this process a PMI socket, or the address of one. */
    public static boolean isPresent(Map<String, String> environment) {
        return environment.containsKey("PMI_FD") || environment.containsKey("PMI_PORT");
    }

    /** Connects over the socket that this process inherited, or else to Hydra's {@code PMI_PORT}. */
    public static PmiClient open(Map<String, String> environment) throws IOException {
        if (!environment.containsKey("PMI_FD")) return dial(environment);
        int descriptor = number(environment, "PMI_FD");
        // Java closes descriptors for its children, and the number is then that of a file which the JVM has opened.
        Path own = Path.of("/proc/self/fd", Integer.toString(descriptor));
        if (Files.isDirectory(Path.of("/proc/self/fd"))
                && !(Files.isSymbolicLink(own)
                        && Files.readSymbolicLink(own).toString().startsWith("socket:")))
            throw new ProtocolException("PMI_FD=" + descriptor + " is not a socket that this process has inherited");
        var socket = new Descriptor(descriptor);
        return new PmiClient(
                socket.input(), socket.output(), number(environment, "PMI_RANK"), number(environment, "PMI_SIZE"));
    }

    /** The socket is left open after {@link #finish}, as an inherited one is. */
    private static PmiClient dial(Map<String, String> environment) throws IOException {
        String address = environment.getOrDefault("PMI_PORT", "");
        int colon = address.lastIndexOf(':');
        if (!address.matches(".+:\\d{1,5}") || Integer.parseInt(address.substring(colon + 1)) > 65535)
            throw new ProtocolException("PMI_PORT=" + address + ": expected host:port");
        int id = number(environment, "PMI_ID");
        Socket socket;
        try {
            socket = new Socket(address.substring(0, colon), Integer.parseInt(address.substring(colon + 1)));
        } catch (IOException e) {
            throw new IOException("cannot reach the launcher at PMI_PORT=" + address + ": " + e.getMessage(), e);
        }
        socket.setTcpNoDelay(true);
        return introduce(socket.getInputStream(), socket.getOutputStream(), id);
    }

    /** A process that has dialled says who it is, and is told its place. */
    static PmiClient introduce(InputStream in, OutputStream out, int id) throws IOException {
        out.write(("cmd=initack pmiid=" + id + "\n").getBytes(StandardCharsets.ISO_8859_1));
        PmiReply.read(in, "initack");
        Map<String, String> place = new HashMap<>();
        for (int line = 0; line < SET_LINES; line++)
            place.putAll(PmiReply.read(in, "set").fields());
        return new PmiClient(in, out, number(place, "rank"), number(place, "size"));
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void put(String key, String value) throws IOException {
        String hex = HexFormat.of().formatHex(value.getBytes(StandardCharsets.UTF_8));
        for (int piece = 0; piece * PIECE_CHARS < hex.length(); piece++) {
            int end = Math.min(hex.length(), (piece + 1) * PIECE_CHARS);
            String text = hex.substring(piece * PIECE_CHARS, end) + (end < hex.length() ? "+" : "");
            ask("put " + address(rank, key, piece) + " value=" + text, "put_result");
        }
    }

    @Override
    public void fence() throws IOException {
        ask("barrier_in", "barrier_out");
    }

    @Override
    public String get(int owner, String key) throws IOException {
        var hex = new StringBuilder();
        for (int piece = 0; piece < MAX_PIECES; piece++) {
            String text = ask("get " + address(owner, key, piece), "get_result").field("value");
            hex.append(text.replace("+", ""));
            if (text.endsWith("+")) continue;
            try {
                return new String(HexFormat.of().parseHex(hex), StandardCharsets.UTF_8);
            } catch (IllegalArgumentException notHex) {
                break;
            }
        }
        throw new ProtocolException("PMI returned a damaged " + key + " of rank " + owner);
    }

    @Override
    public void finish() throws IOException {
        ask("finalize", "finalize_ack");
    }

    private String address(int owner, String key, int piece) {
        return "kvsname=" + space + " key=rankwire-" + key + "-" + owner + "-" + piece;
    }

    private PmiReply ask(String command, String reply) throws IOException {
        out.write(("cmd=" + command + "\n").getBytes(StandardCharsets.ISO_8859_1));
        return PmiReply.read(in, reply);
    }

    private static int number(Map<String, String> environment, String variable) throws ProtocolException {
        String text = environment.getOrDefault(variable, "");
        if (!text.matches("\\d{1,9}")) throw new ProtocolException(variable + "=" + text + ": expected a number");
        return Integer.parseInt(text);
    }
}
