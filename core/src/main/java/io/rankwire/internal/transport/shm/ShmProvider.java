package io.rankwire.internal.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.rankwire.internal.os.Platform;
import io.rankwire.internal.os.ProcessMemory;
import io.rankwire.internal.settings.Settings;
import io.rankwire.internal.settings.TransportSettings;
import io.rankwire.internal.transport.Staging;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportProvider;
import io.rankwire.spi.TransportUnavailableException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Shared memory between the ranks of one host. */
public final class ShmProvider implements TransportProvider {
    private final boolean hosted;

    public ShmProvider() {
        this(false);
    }

    /** {@code hosted} ranks share their heap with the others of their JVM. */
    public ShmProvider(boolean hosted) {
        this.hosted = hosted;
    }

    @Override
    public String name() {
        return "shm";
    }

    @Override
    public int preference() {
        return 150;
    }

    @Override
    public boolean confidential() {
        return true;
    }

    @Override
    public List<String> describe(Map<String, String> given) throws TransportUnavailableException {
        Settings settings = Settings.defaults().withAll(given);
        Optional<Path> folder = settings.find(TransportSettings.SHM_DIR);
        try (var segment = new HostSegment(new Layout(2, true, Staging.USUAL).bytes(), Arena.ofShared())) {
            Path path = segment.create(folder, 1);
            String place =
                    Platform.LINUX && folder.isEmpty() ? "a memory file without a name" : "in " + path.getParent();
            return List.of("segment: " + place, "single copy: " + describeSingleCopy(settings));
        }
    }

    private static String describeSingleCopy(Settings settings) {
        if (!Platform.LINUX) return "no, it needs Linux";
        if (!settings.get(TransportSettings.SINGLE_COPY)) return "off, by RANKWIRE_SINGLE_COPY";
        try (Arena arena = Arena.ofConfined()) {
            long word = arena.allocateFrom(JAVA_LONG, 1).address();
            var gate = new CopyGate(arena.allocate(JAVA_LONG).address());
            return SingleCopy.probe(ProcessMemory.ownId(), word, 1, gate).isPresent()
                    ? "offered by the kernel; each pair of ranks tries it before use"
                    : "denied here (process_vm_readv), so long messages are copied twice";
        }
    }

    @Override
    public Transport open(TransportContext context) throws TransportUnavailableException {
        int[] ranks = new int[context.size()];
        int count = 0;
        for (int rank = 0; rank < ranks.length; rank++) {
            if (context.hostOf(rank) == context.hostOf(context.rank())) ranks[count++] = rank;
        }
        if (count == 1) throw new TransportUnavailableException("no other rank is on this host");
        if (count > Layout.MAX_RANKS) {
            throw new TransportUnavailableException("it serves at most " + Layout.MAX_RANKS + " ranks on a host");
        }
        return new ShmTransport(context, Arrays.copyOf(ranks, count), hosted);
    }
}
