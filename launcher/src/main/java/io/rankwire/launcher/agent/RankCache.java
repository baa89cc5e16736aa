package io.rankwire.launcher.agent;

import com.sun.management.OperatingSystemMXBean;
import io.rankwire.internal.control.RankMain;
import io.rankwire.internal.settings.Values;
import io.rankwire.launcher.Caches;
import io.rankwire.launcher.Library;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Has a rank's JVM start from an ahead-of-time cache, where its options allow that. A JVM that is given a cache and refuses
 * it starts more slowly than one that is given none.
 *
 * <p>The cache also lists the library's methods that its rehearsal ran, none of them optimised. HotSpot can compile such a
 * method early and without profiling (tier 2), and profile it only after 250 times the usual calls. So a short job neither
 * runs slow profiled code nor gives cores to the optimising compiler, and a long one still gets that.
 *
 * @param narrow for heaps with compressed pointers
 * @param wide for larger ones, which is made only on machines with that much memory
 */
record RankCache(Optional<Path> narrow, Optional<Path> wide) {
    /** Options that change the modules, the classes or the layout of objects. */
    private static final List<String> UNSUITABLE = List.of(
            "-javaagent",
            "-agentlib",
            "-agentpath",
            "-Xrunjdwp",
            "-Xshare",
            "--add-",
            "--patch-module",
            "--limit-modules",
            "--upgrade-module-path",
            "--enable-native-access",
            "--illegal-native-access",
            "-XX:AOT",
            "-XX:SharedArchiveFile",
            "-XX:Flags",
            "-XX:VMOptionsFile",
            "UseZGC",
            "UseCompact",
            "UseCompressed",
            "-CompactStrings",
            "ObjectAlignmentInBytes",
            "-XX:MaxRAM",
            "JVMCI",
            "FlightRecord",
            "-Dcom.sun.management",
            "-Djava.system.class.loader");

    /** Compressed pointers reach a little under 32 GiB. */
    private static final long NARROW_BYTES = 31L << 30;

    static RankCache installed() {
        Library library = Library.installed();
        return new RankCache(Caches.aot(library, "rank.aot"), Caches.aot(library, "rank-wide.aot"));
    }

    /**
     * The user's options, behind those for the cache.
     *
     * @param inherited the options in the environment
     */
    List<String> withOptions(List<String> options, String inherited, JvmFlags.Share share) {
        return withOptions(options, inherited, share.optimisesLate(), () -> (long) (share.heap() * machineBytes()));
    }

    /** {@code defaultHeapBytes} counts if the options set no size. */
    List<String> withOptions(
            List<String> options, String inherited, boolean optimiseLate, LongSupplier defaultHeapBytes) {
        // As flags, these would change the graph of modules that the cache holds.
        List<String> openings = new ArrayList<>();
        List<String> rest = new ArrayList<>();
        for (String option : options) (isOpening(option) ? openings : rest).add(option);
        String chosen = inherited + " " + String.join(" ", rest);
        for (String word : UNSUITABLE) {
            if (chosen.contains(word)) return options;
        }
        long heapBytes = heapBytes(chosen);
        boolean large = (heapBytes > 0 || wide.isEmpty() ? heapBytes : defaultHeapBytes.getAsLong()) > NARROW_BYTES;
        Optional<Path> file = large ? wide : narrow;
        if (file.isEmpty()) return options;

        // A JVM that cannot use a cache says so on standard output, which is the program's.
        // Mapping the cache at a random address would make each rank write to all its pages.
        List<String> flags = new ArrayList<>(List.of(
                "-XX:AOTCache=" + file.get(),
                "-Xlog:aot*=off,cds*=off",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:ArchiveRelocationMode=0"));
        // Without tier 2 the library would wait in the interpreter. A loop leaves that tier at its first notice.
        boolean tiered = !chosen.contains("-TieredCompilation") && !chosen.contains("CompilationMode");
        flags.add(optimiseLate && tiered ? "-XX:Tier2BackedgeNotifyFreqLog=18" : "-XX:-AOTReplayTraining");
        if (large) flags.add("-XX:-UseCompressedOops");
        if (!openings.isEmpty()) flags.add("-D" + RankMain.OPENINGS + "=" + String.join(" ", openings));
        flags.addAll(rest);
        return flags;
    }

    private static boolean isOpening(String option) {
        return (option.startsWith("--add-opens=") || option.startsWith("--add-exports="))
                && option.matches("[a-z-]+=(java|jdk)\\.[\\w.]+/[\\w.]+=ALL-UNNAMED");
    }

    /** The last size that the options give, or 0. */
    private static long heapBytes(String options) {
        if (!options.contains("-Xmx") && !options.contains("MaxHeapSize")) return 0;
        long bytes = 0;
        Matcher size = Pattern.compile("(?:-Xmx|-XX:MaxHeapSize=)(\\d{1,6}[gtGT]|\\d{1,12}[kmKM]|\\d{1,18})\\b")
                .matcher(options);
        while (size.find()) bytes = Values.bytes(size.group(1));
        return bytes;
    }

    private static long machineBytes() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
    }
}
