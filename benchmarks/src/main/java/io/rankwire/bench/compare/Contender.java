package io.rankwire.bench.compare;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A job that stays up and times one batch whenever it is its turn, so that all contenders meet the machine in the same
 * mood. Between turns its ranks sleep on a named pipe, from which each reads one order: {@code OPERATION BYTES}, or
 * {@code end}, filled up with spaces. Rank 0 prints a line once all ranks are up, and answers with a line of
 * microseconds.
 */
final class Contender implements AutoCloseable {
    static final int ORDER_BYTES = 32;

    final String name;
    private final int ranks;
    private final Path pipe;
    private final RandomAccessFile orders;
    private final Process process;
    private final BufferedReader answers;

    /** Starts the command, with the pipe as its last argument. */
    Contender(String name, List<String> program, int ranks) throws IOException, InterruptedException {
        this.name = name;
        this.ranks = ranks;
        pipe = Files.createTempDirectory("rankwire-compare").resolve("orders");
        Commands.run(List.of("mkfifo", pipe.toString()));
        orders = new RandomAccessFile(pipe.toFile(), "rw"); // For writing alone, it would wait for a reader.
        List<String> command = new ArrayList<>(program);
        command.add(pipe.toString());
        process = Commands.start(command);
        answers = process.inputReader();
    }

    /** A job that is still starting would slow another's first turn, which fixes the length of its batches. */
    void awaitStart() throws IOException, InterruptedException {
        nextLine("its start");
    }

    /** The first turn at a cell also warms it up. */
    double microseconds(Cell cell) throws IOException, InterruptedException {
        order(cell.operation() + " " + cell.bytes());
        return Double.parseDouble(nextLine(cell.toString()));
    }

    private String nextLine(String task) throws IOException, InterruptedException {
        String line = Commands.inTime(answers::readLine);
        if (line == null) throw new IOException(name + " ended during " + task);
        return line;
    }

    @Override
    public void close() throws IOException {
        try (orders) {
            order("end");
            Commands.awaitSuccess(process, name);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            process.destroy();
            Files.delete(pipe);
            Files.delete(pipe.getParent());
        }
    }

    private void order(String text) throws IOException {
        byte[] order = (text + " ".repeat(ORDER_BYTES - text.length())).getBytes(US_ASCII);
        for (int rank = 0; rank < ranks; rank++) orders.write(order);
    }
}
