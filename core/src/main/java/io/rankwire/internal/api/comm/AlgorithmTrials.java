package io.rankwire.internal.api.comm;

import io.rankwire.Communicator;
import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.select.Candidate;
import io.rankwire.internal.collective.plan.select.Planner;
import java.util.List;
import java.util.function.Function;

/** Lets {@code jrun tune} see and override a live communicator's choice of algorithms. */
public final class AlgorithmTrials {
    private AlgorithmTrials() {}

    /** The algorithms that can serve a call. */
    public static List<String> fitting(Communicator comm, Call call) {
        return ask(comm, planner -> planner.candidates(call)).stream()
                .filter(candidate -> candidate.refusal() == null)
                .map(Candidate::name)
                .toList();
    }

    public static String choice(Communicator comm, Call call) {
        return ask(comm, planner -> planner.choose(call));
    }

    public static int hosts(Communicator comm) {
        return ask(comm, planner -> planner.placement().hosts());
    }

    /** A dup on which calls like this one take the given algorithm. All ranks call it together. */
    public static Communicator forcing(Communicator comm, Call call, String algorithm) {
        Communicator copy = comm.dup();
        ask(copy, planner -> {
            planner.force(call.collective(), algorithm);
            return algorithm;
        });
        return copy;
    }

    private static <T> T ask(Communicator comm, Function<Planner, T> question) {
        return ((RankCommunicator) comm).withPlanner(question);
    }
}
