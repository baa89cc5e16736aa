package io.rankwire.launcher.agent;

import io.rankwire.internal.hosting.PoolWorkers;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The options that a rank's JVM gets, unless the user has chosen otherwise. */
final class JvmFlags {
    /** Of the machine's or the container's memory, for all heaps. The rest is for native buffers and the JVMs. */
    private static final double HEAP_PERCENT = 60;

    private static final String COMMON_POOL = "-Djava.util.concurrent.ForkJoinPool.common.";

    private static final Pattern SETS_HEAP = Pattern.compile("-Xmx|-XX:MaxHeapSize=|-XX:MaxRAM");
    private static final Pattern SETS_COLLECTOR =
            Pattern.compile("-XX:[+-]Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC");

    /**
     * A waiting rank makes its polling loop hot long before the work that the loop finds. Compiled as one, they take the
     * optimising compiler up to 100 ms of a rank's core, and as much again after each new kind of frame.
     */
    private static final List<String> NOT_INLINED = List.of(
            "progress.ProgressLoop::pass",
            "progress.Waiters::waitAs",
            "progress.ProgressLoop::progress",
            "collective.shm.ShortStep::await*",
            "protocol.Dispatcher::dispatch",
            "protocol.match.Matcher::deliverLightly",
            "protocol.*::pump",
            "transport.shm.RingReader::drain",
            "collective.*::advance",
            "collective.*::fill",
            "collective.*::consume");

    /** These parts of the JDK are hot while a rank starts and rarely again. Compiling them later took a sixth off 16 starts. */
    private static final List<String> COMPILED_LATE = List.of(
            "jdk.internal.classfile.*::*,100.0", "java.util.zip.ZipFile*::*,100.0", "java.lang.invoke.*::*,10.0");

    /**
     * What one JVM has of its machine.
     *
     * @param oversubscribed whether the machine's ranks outnumber its cores
     */
    record Share(int ranks, int machineRanks, int cores, boolean oversubscribed) {
        /** Of the machine's memory. */
        double heap() {
            return HEAP_PERCENT / 100 * ranks / machineRanks;
        }

        /** Whether the optimising compiler would take a core from a rank, for code that few ranks use. */
        boolean optimisesLate() {
            return oversubscribed ? ranks < SHARED_COMPILATION_RANKS : cores <= ranks;
        }
    }

    /** The library but for its loops over data, which always get the optimising compiler, and early. */
    private static final List<String> CONTROL_CODE = List.of(
            "api.*",
            "collective.*",
            "progress.*",
            "protocol.*",
            "transport.*",
            "reduce.KernelReducer",
            "reduce.Reducers",
            "reduce.Workbench");

    /** From so many ranks in a JVM, optimising the library once for all of them pays even when they share cores. */
    private static final int SHARED_COMPILATION_RANKS = 4;

    private JvmFlags() {}

    /**
     * The flags, which go before the user's own.
     *
     * @param chosen all the user's options, those in the environment included
     */
    static List<String> defaults(String chosen, Share share, boolean modular) {
        int cores = share.cores();
        List<String> flags = new ArrayList<>();
        if (modular) {
            flags.add("--enable-native-access=io.rankwire,io.netty.common");
            flags.add("--add-opens=java.base/jdk.internal.misc=io.rankwire,org.agrona");
            flags.add("--add-exports=java.base/jdk.internal.module=io.rankwire"); // See VectorApi.
            // They hold only Netty's native libraries, so no module requires them.
            flags.add(
                    "--add-modules=io.netty.transport.epoll.linux.aarch_64,io.netty.transport.epoll.linux.x86_64"
                            + ",io.netty.internal.tcnative.openssl.linux.aarch_64,io.netty.internal.tcnative.openssl.linux.x86_64");
        } else {
            flags.add("--enable-native-access=ALL-UNNAMED");
            flags.add("--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED");
            flags.add("--add-opens=java.base/java.util.zip=ALL-UNNAMED");
            flags.add("--add-exports=java.base/jdk.internal.module=ALL-UNNAMED"); // See RankCache and VectorApi.
        }
        if (!chosen.contains("--sun-misc-unsafe-memory-access")) flags.add("--sun-misc-unsafe-memory-access=allow");
        // Else a killed JVM leaves a file in /tmp/hsperfdata_*.
        if (!chosen.contains("UsePerfData")) flags.add("-XX:-UsePerfData");
        if (!chosen.contains("-XX:ActiveProcessorCount=")) flags.add("-XX:ActiveProcessorCount=" + cores);
        if (!SETS_HEAP.matcher(chosen).find()) {
            // Four decimals, without BigDecimal or a format, which take up to 20 ms to load.
            long millionths = Math.round(1e6 * share.heap());
            String percent = millionths / 10_000 + "."
                    + Long.toString(10_000 + millionths % 10_000).substring(1);
            // Despite its name, the second is the limit that holds for heaps below 128 MiB.
            flags.addAll(List.of("-XX:MaxRAMPercentage=" + percent, "-XX:MinRAMPercentage=" + percent));
        }
        // These two have the cheapest write barrier, and no concurrent threads to take a core from another rank.
        if (!SETS_COLLECTOR.matcher(chosen).find()) flags.add(cores == 1 ? "-XX:+UseSerialGC" : "-XX:+UseParallelGC");
        // Each asynchronous call allocates and then fences, which waits for the new memory unless it was fetched in
        // time.
        if (!chosen.contains("-XX:AllocatePrefetchDistance=")) flags.add("-XX:AllocatePrefetchDistance=512");
        if (share.ranks() > 1) {
            if (!chosen.contains(COMMON_POOL + "threadFactory"))
                flags.add(COMMON_POOL + "threadFactory=" + PoolWorkers.class.getName());
            // It has a thread fewer than the cores, and each rank's task may poll for the others'.
            if (cores <= share.ranks() && !chosen.contains(COMMON_POOL + "parallelism"))
                flags.add(COMMON_POOL + "parallelism=" + share.ranks());
        }
        flags.add("-XX:CompileCommand=quiet");
        flags.addAll(compilerPolicy(share));
        for (String method : NOT_INLINED) flags.add("-XX:CompileCommand=dontinline,io.rankwire.internal." + method);
        for (String methods : COMPILED_LATE) flags.add("-XX:CompileCommand=CompileThresholdScaling," + methods);
        return flags;
    }

    /** When the library's own methods are optimised. The program's and the JDK's keep the JVM's rules. */
    private static List<String> compilerPolicy(Share share) {
        List<String> flags = new ArrayList<>();
        if (!share.optimisesLate()) return flags;
        for (String classes : CONTROL_CODE) {
            String methods = "io.rankwire.internal." + classes + "::*";
            if (share.oversubscribed()) {
                // Each call costs a turn on the core, so optimising would never pay for itself. With no room for a
                // single node that compiler gives up at once, and the method is compiled again without its slow
                // counters.
                flags.add("-XX:CompileCommand=MaxNodeLimit," + methods + ",1");
            } else {
                // A rank and all who wait for it stand still while it compiles. At five times the usual counts, a
                // method has run for about as long as it takes to optimise.
                flags.add("-XX:CompileCommand=CompileThresholdScaling," + methods + ",5.0");
            }
        }
        return flags;
    }
}
