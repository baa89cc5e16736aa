package io.rankwire.system.launcher;

import io.rankwire.Job;
import io.rankwire.Op;
import io.rankwire.Rankwire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** A rank that says whether its JVM was a standby. */
public final class Understudy {
    private Understudy() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        List<String> rest = Arrays.asList(args).subList(1, args.length);
        boolean standby = Files.readString(Path.of("/proc/self/environ")).contains("RANKWIRE_AGENT=0,");
        try (Job job = Rankwire.join()) {
            int rank = job.world().rank();
            if (rank == 0)
                IO.println("standby " + standby + " of " + job.world().size());
            job.world().allReduce(1, Op.SUM);
            switch (args[0]) {
                case "echo" -> System.err.println(rank + " " + rest + " " + IO.readln());
                case "variables" -> rest.forEach(name -> IO.println(name + "=" + System.getenv(name)));
                case "halt" -> {
                    if (rank == 0) Runtime.getRuntime().halt(7);
                    job.world().barrier();
                }
                case "read" -> IO.println(Files.exists(Path.of(args[1])) ? "found" : "not found");
                case "spawn" -> {
                    List<String> child = List.of("-n", "1", Understudy.class.getName(), "child");
                    job.world().spawn(List.of(child), 0, Duration.ofMinutes(1)).close();
                }
                case "child" -> job.parent().orElseThrow().close();
                case "sleep" -> {
                    IO.println("pid " + ProcessHandle.current().pid());
                    Thread.sleep(60_000);
                }
                default -> {}
            }
        }
    }
}
