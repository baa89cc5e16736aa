package io.rankwire.launcher.program;

import io.rankwire.internal.control.Fields;
import io.rankwire.internal.control.Secrets;
import io.rankwire.launcher.Caches;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The classes of one source program from its last compilation, for as long as nothing has changed that the compiler looked
 * at: its jars, and the sources and classes in the folder of each package that it asked for. An entry is these {@link
 * Fields}:
 *
 * <pre>
 * digest of the body | body: main class | paths looked at, and their states | names of classes, and their bytes
 * </pre>
 *
 * An entry that cannot be read or written only costs a compilation.
 */
final class SourceCache {
    private static final int MAX_ENTRIES = 256;

    private final Path folder;
    private final Path file;
    private final Map<String, String> seen = new LinkedHashMap<>();

    /** {@code identity} is all that a compilation depends on besides files. */
    SourceCache(Path folder, List<String> identity) {
        this.folder = folder;
        file = folder.resolve(HexFormat.of().formatHex(digest(Fields.joinText(identity))));
    }

    /** Notes the state of a file, or of the sources and classes in a folder. Call it before the compiler reads them. */
    void watch(Path path) {
        seen.computeIfAbsent(path.toAbsolutePath().toString(), SourceCache::stateOf);
    }

    @Nullable
    SourceProgram load() {
        try {
            List<byte[]> entry = Fields.split(Files.readAllBytes(file));
            if (entry.size() != 2 || !Arrays.equals(entry.getFirst(), digest(entry.getLast()))) return null;
            List<byte[]> fields = Fields.split(entry.getLast());
            List<String> states = Fields.splitText(fields.get(1));
            for (int i = 0; i < states.size(); i += 2) {
                if (!stateOf(states.get(i)).equals(states.get(i + 1))) return null;
            }
            Map<String, byte[]> classes = new HashMap<>();
            for (int i = 2; i < fields.size(); i += 2)
                classes.put(new String(fields.get(i), StandardCharsets.UTF_8), fields.get(i + 1));
            return new SourceProgram(new String(fields.getFirst(), StandardCharsets.UTF_8), classes);
        } catch (IOException absentOrDamaged) {
            return null;
        }
    }

    void store(SourceProgram program) {
        List<String> states = new ArrayList<>();
        seen.forEach((path, state) -> states.addAll(List.of(path, state)));
        List<byte[]> fields =
                new ArrayList<>(List.of(program.mainClass().getBytes(StandardCharsets.UTF_8), Fields.joinText(states)));
        program.classes()
                .forEach((name, bytes) -> fields.addAll(List.of(name.getBytes(StandardCharsets.UTF_8), bytes)));
        byte[] body = Fields.join(fields);
        try {
            Caches.store(file, Fields.join(List.of(digest(body), body)));
            dropOldest();
        } catch (IOException readOnlyOrFull) {
            // The next run compiles again.
        }
    }

    private void dropOldest() throws IOException {
        Map<Path, Long> times = new HashMap<>();
        try (Stream<Path> entries = Files.list(folder)) {
            entries.forEach(entry -> times.put(entry, entry.toFile().lastModified()));
        }
        List<Map.Entry<Path, Long>> newestFirst = new ArrayList<>(times.entrySet());
        newestFirst.sort(Map.Entry.comparingByValue(Comparator.reverseOrder()));
        for (int i = MAX_ENTRIES; i < newestFirst.size(); i++)
            Files.deleteIfExists(newestFirst.get(i).getKey());
    }

    /** A file's time of last change cannot be set back, as its time of modification can. */
    private static String stateOf(String name) {
        Path path = Path.of(name);
        try {
            if (!Files.isDirectory(path))
                return Files.exists(path)
                        ? new TreeMap<>(Files.readAttributes(path, "unix:ino,size,ctime")).toString()
                        : "";
            Map<String, String> states = new TreeMap<>();
            try (DirectoryStream<Path> files = Files.newDirectoryStream(path, "*.{java,class}")) {
                for (Path each : files) {
                    if (!Files.isDirectory(each)) states.put(each.toString(), stateOf(each.toString()));
                }
            }
            return HexFormat.of().formatHex(digest(states.toString().getBytes(StandardCharsets.UTF_8)));
        } catch (IOException e) {
            return "unreadable";
        }
    }

    private static byte[] digest(byte[] bytes) {
        return Secrets.sha256().digest(bytes);
    }
}
