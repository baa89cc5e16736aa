package io.rankwire.internal.control.pmi;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds out whether a launcher's variables were meant for another JVM, which has started this one. Needs Linux. */
public final class Ancestry {
    /** Together they tell one rank of one launch from all others. */
    private static final List<String> IDENTITY =
            List.of("PMI_FD", "PMI_RANK", "PMI_PORT", "PMI_ID", "PMIX_RANK", "PMIX_NAMESPACE");

    private Ancestry() {}

    /** The nearest JVM among the ancestors that have this process's place in the launch. Scripts may lie between. */
    public static Optional<ProcessHandle> jvmInSamePlace(Map<String, String> environment) {
        List<String> place = IDENTITY.stream()
                .filter(environment::containsKey)
                .map(name -> name + "=" + environment.get(name))
                .toList();
        Optional<ProcessHandle> ancestor = ProcessHandle.current().parent();
        for (;
                ancestor.isPresent() && variablesOf(ancestor.get()).containsAll(place);
                ancestor = ancestor.get().parent()) {
            if (ancestor.get().info().command().orElse("").endsWith("/java")) return ancestor;
        }
        return Optional.empty();
    }

    private static List<String> variablesOf(ProcessHandle process) {
        try {
            Path file = Path.of("/proc", Long.toString(process.pid()), "environ");
            return List.of(Files.readString(file, StandardCharsets.ISO_8859_1).split("\0"));
        } catch (IOException notOurs) {
            return List.of();
        }
    }
}
