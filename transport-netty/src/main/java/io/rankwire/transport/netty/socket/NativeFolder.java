package io.rankwire.transport.netty.socket;

import java.io.File;
import java.io.IOException;
import java.util.List;

/** Netty unpacks its native libraries into a folder and loads them from there, which a {@code noexec} mount forbids. */
final class NativeFolder {
    private static final String PROPERTY = "io.netty.native.workdir";
    private static boolean chosen;

    private NativeFolder() {}

    /** Points Netty to another folder if the temporary one will not do. Call it before Netty loads anything. */
    static synchronized void choose() {
        if (chosen) return;
        chosen = true;
        if (System.getProperty(PROPERTY) != null) return;
        if (allowsPrograms(System.getProperty("io.netty.tmpdir", System.getProperty("java.io.tmpdir")))) return;
        // Local ones first. Netty removes each file as soon as it is loaded.
        String session = System.getenv().getOrDefault("XDG_RUNTIME_DIR", "");
        for (String folder : List.of(session, "/var/tmp", "/dev/shm", System.getProperty("user.home"), ".")) {
            if (!allowsPrograms(folder)) continue;
            System.setProperty(PROPERTY, new File(folder).getAbsolutePath());
            return;
        }
    }

    private static boolean allowsPrograms(String folder) {
        if (folder.isEmpty()) return false;
        try {
            File trial = File.createTempFile("rankwire-", ".so", new File(folder));
            boolean runs = trial.setExecutable(true) && trial.canExecute();
            return trial.delete() && runs;
        } catch (IOException unwritable) {
            return false;
        }
    }
}
