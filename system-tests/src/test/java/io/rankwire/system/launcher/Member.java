package io.rankwire.system.launcher;

import io.rankwire.Job;
import io.rankwire.Rankwire;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Joins and says where. With {@code before} or {@code after}, rank 0 also runs the command that follows; {@code wrap} does only that. */
public final class Member {
    private Member() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        if (args[0].equals("wrap")) {
            run(args);
            return;
        }
        if (args[0].equals("before")
                && Stream.of("RANKWIRE_RANK", "PMI_RANK", "PMI_ID", "PMIX_RANK")
                        .map(System::getenv)
                        .anyMatch("0"::equals)) run(args);
        try (Job job = Rankwire.join()) {
            if (args[0].equals("after") && job.world().rank() == 0) run(args);
            job.world().barrier();
            System.out.println(
                    args[0] + " " + job.world().rank() + "/" + job.world().size());
        }
    }

    private static void run(String[] args) throws IOException, InterruptedException {
        List<String> command = Arrays.asList(args).subList(1, args.length);
        System.out.println(
                "exit " + new ProcessBuilder(command).inheritIO().start().waitFor());
    }
}
