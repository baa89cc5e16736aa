package io.rankwire.system.launcher;

import io.rankwire.Job;
import io.rankwire.Rankwire;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Joins and says where. With {@code before} or {@code after}, rank 0 also runs the command that follows. */
public final class Member {
    private Member() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        if (args[0].equals("before") && "0".equals(System.getenv("RANKWIRE_RANK"))) run(args);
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
