package io.rankwire.launcher.program;

import io.rankwire.internal.control.Fields;
import io.rankwire.internal.control.Frame;
import io.rankwire.launcher.agent.Order;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The files that every agent is sent, for its scratch folder. */
public final class Shipment {
    private static final int PIECE_BYTES = 256 << 10;

    private interface Content {
        InputStream open() throws IOException;
    }

    private final Map<String, Content> files = new LinkedHashMap<>();
    private final Map<Path, String> added = new HashMap<>();
    private int folders;

    /** Adds class files, and returns the class path entry that will hold them. */
    String addClasses(Map<String, byte[]> classes) {
        String folder = "classes" + folders++;
        classes.forEach((name, bytes) -> files.put(folder + "/" + name, () -> new ByteArrayInputStream(bytes)));
        return Order.SCRATCH + "/" + folder;
    }

    /** Adds a text file, and returns its path to be. */
    public String addText(String name, String text) {
        files.put(name, () -> new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
        return Order.SCRATCH + "/" + name;
    }

    /** Adds a file or a folder, and returns its path to be. */
    String add(Path source) throws IOException {
        String known = added.get(source);
        if (known != null) return known;
        String target = "staged/" + folders++ + "/"
                + source.toAbsolutePath().normalize().getFileName();
        if (Files.exists(source)) {
            try (Stream<Path> tree = Files.walk(source, FileVisitOption.FOLLOW_LINKS)) {
                tree.filter(Files::isRegularFile)
                        .forEach(file -> files.put(
                                Path.of(target).resolve(source.relativize(file)).toString(),
                                () -> Files.newInputStream(file)));
            }
        }
        added.put(source, Order.SCRATCH + "/" + target);
        return Order.SCRATCH + "/" + target;
    }

    public void send(Consumer<Frame> agent) throws IOException {
        for (var file : files.entrySet()) {
            byte[] name = file.getKey().getBytes(StandardCharsets.UTF_8);
            try (InputStream in = file.getValue().open()) {
                byte[] piece;
                do {
                    piece = in.readNBytes(PIECE_BYTES);
                    agent.accept(new Frame(Frame.Kind.FILE, -1, 0, Fields.join(List.of(name, piece))));
                } while (piece.length == PIECE_BYTES);
            }
        }
    }
}
