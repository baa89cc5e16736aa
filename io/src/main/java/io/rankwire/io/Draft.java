package io.rankwire.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A file that is being written, beside its target and under a hidden name: {@code .NAME.rankwire-RANDOM}. Only rank 0
 * makes or publishes it. Other hosts never look up the target, since NFS would remember that it is missing.
 */
record Draft(Path file, Path target) {
    /** So that the draft's name fits where the target's just does. */
    private static final int LONGEST_NAME_BYTES = 100;

    /** As on Linux. */
    private static final int MOST_LINKS = 40;

    /** Makes an empty one, and deletes those that killed jobs have left for the same target. */
    static Draft begin(Path path) throws IOException {
        boolean replaces = Files.exists(path);
        // The rename must replace neither a link nor a device.
        Path target = replaces ? path.toRealPath() : endOfLinks(path);
        if (replaces && !Files.isRegularFile(target))
            throw new FileSystemException(path.toString(), null, "it is not a regular file");
        String prefix = prefixOf(String.valueOf(target.getFileName()));
        try (DirectoryStream<Path> leftovers = Files.newDirectoryStream(
                folderOf(target), other -> String.valueOf(other.getFileName()).startsWith(prefix))) {
            // One of another user's may have to stay.
            for (Path leftover : leftovers) leftover.toFile().delete();
        }
        Path file = target.resolveSibling(
                prefix + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()));
        if (replaces && hasPermissions(target)) {
            Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(target);
            permissions.addAll(PosixFilePermissions.fromString("rw-------"));
            Files.createFile(file, PosixFilePermissions.asFileAttribute(permissions));
        } else {
            Files.createFile(file);
        }
        return new Draft(file, target);
    }

    /** Puts it in the target's place, with the target's permissions, in one step that outlasts a crash. */
    void publish() throws IOException {
        if (Files.notExists(file)) {
            throw new FileSystemException(
                    target.toString(), null, "its draft is gone; another job may have begun to create the same file");
        }
        boolean posix = hasPermissions(file);
        if (posix && Files.exists(target)) Files.setPosixFilePermissions(file, Files.getPosixFilePermissions(target));
        Files.move(file, target, StandardCopyOption.ATOMIC_MOVE);
        if (!posix) return; // Windows cannot open a folder.
        try (FileChannel folder = FileChannel.open(folderOf(target), READ)) {
            folder.force(true);
        }
    }

    void discard() throws IOException {
        Files.deleteIfExists(file);
    }

    /** Where a file would be made, since the path may be a link to one that does not exist yet. */
    private static Path endOfLinks(Path path) throws IOException {
        Path end = path.toAbsolutePath();
        for (int links = 0; Files.isSymbolicLink(end); links++) {
            if (links == MOST_LINKS) throw new FileSystemException(path.toString(), null, "its links form a loop");
            end = end.resolveSibling(Files.readSymbolicLink(end));
        }
        return end;
    }

    private static String prefixOf(String name) {
        byte[] bytes = name.getBytes(UTF_8);
        return "." + (bytes.length > LONGEST_NAME_BYTES ? UUID.nameUUIDFromBytes(bytes) : name) + ".rankwire-";
    }

    private static Path folderOf(Path target) {
        return Objects.requireNonNull(target.getParent());
    }

    private static boolean hasPermissions(Path path) {
        return Files.getFileAttributeView(path, PosixFileAttributeView.class) != null;
    }
}
