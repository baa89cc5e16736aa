package io.rankwire.internal.progress;

import java.util.List;
import java.util.function.Function;

/** Is done when enough of several operations are, or one of them has failed. */
public final class Several extends Operation implements Operation.Listener {
    private final List<? extends Operation> operations;
    private final Agenda agenda;
    private int missing;

    /** Starts to listen, until {@link #dismiss()}. */
    public Several(Agenda agenda, List<? extends Operation> operations, int needed) {
        this.agenda = agenda;
        this.operations = operations;
        this.missing = needed;
        for (int i = 0; i < operations.size() && !isDone(); i++) {
            Operation operation = operations.get(i);
            if (operation.isDone()) onDone(operation);
            else operation.addListener(this);
        }
    }

    @Override
    public void onDone(Operation operation) {
        if (!isDone() && (--missing <= 0 || operation.failure() != null)) agenda.finish(this);
    }

    public void dismiss() {
        for (int i = 0; i < operations.size(); i++) operations.get(i).removeListener(this);
    }

    @Override
    public String describe() {
        return summarise(Operation::describe);
    }

    @Override
    public String title() {
        return summarise(Operation::title);
    }

    @Override
    public void addAwaited(Awaited awaited) {
        for (Operation operation : operations) {
            if (!operation.isDone()) operation.addAwaited(awaited);
        }
    }

    private String summarise(Function<Operation, String> text) {
        List<? extends Operation> pending =
                operations.stream().filter(operation -> !operation.isDone()).toList();
        if (pending.isEmpty()) return "requests that have finished";
        return text.apply(pending.getFirst()) + (pending.size() > 1 ? ", and " + (pending.size() - 1) + " more" : "");
    }
}
