package io.rankwire.bench.compare;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** An installed MPI, with the baseline compiled for it. */
record NativeMpi(String launcher, String version, boolean openMpi, Path program) {
    /** The compiler is found by its name: {@code mpicc} in place of {@code mpirun} or {@code mpiexec}. */
    static NativeMpi build(String launcher, Path source, Path program) throws IOException, InterruptedException {
        String compiler = launcher.replaceFirst("mpi(run|exec)([^/]*)$", "mpicc$2");
        List<String> build = new ArrayList<>(List.of(compiler, "-O2", source.toString(), "-o", program.toString()));
        // An MPI in a folder of its own, such as conda-forge's, may not tell the program where its library is.
        Path bin = Path.of(launcher).getParent();
        if (bin != null) build.add("-Wl,-rpath," + bin.toAbsolutePath().resolveSibling("lib"));
        Commands.run(build);
        List<String> banner =
                Commands.run(List.of(launcher, "--version")).lines().toList();
        boolean openMpi = !banner.getFirst().contains("HYDRA");
        String number = banner.get(openMpi ? 0 : 1).replaceFirst(".*\\s", "");
        return new NativeMpi(launcher, (openMpi ? "Open MPI " : "MPICH ") + number, openMpi, program);
    }

    /** MPICH spins while it waits, and takes minutes when ranks share cores. It also has no switch for TCP alone. */
    boolean suits(int ranks, boolean network) {
        return openMpi || (!network && ranks <= Runtime.getRuntime().availableProcessors());
    }

    List<String> command(int ranks, boolean network) {
        List<String> command = new ArrayList<>(List.of(launcher, "-n", Integer.toString(ranks)));
        if (openMpi)
            command.addAll(List.of("--allow-run-as-root", "--oversubscribe", "--mca", "oob_tcp_if_include", "lo"));
        // It would choose these itself, but only after probing for fabrics, which adds 0.2 s to its start.
        if (openMpi)
            command.addAll(List.of("--mca", "pml", "ob1", "--mca", "btl", network ? "self,tcp" : "self,vader"));
        if (network) command.addAll(List.of("--mca", "btl_tcp_if_include", "lo"));
        command.add(program.toString());
        return command;
    }
}
