package io.rankwire.internal.api.profile;

import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.progress.Observer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Has a blocking call recorded once and under its own name, whatever operations its thread starts for it. */
public final class WholeCall {
    private WholeCall() {}

    /** Needs no lock. {@code facts} is asked once {@code body} has returned or thrown. */
    public static <T extends @Nullable Object> T observe(
            Member member, boolean collective, Supplier<Observer.Facts> facts, Supplier<T> body) {
        // Without the lock, this can miss only a recording that starts just now.
        Observer.Timing timing = member.agenda.observer == null ? null : begin(member, collective);
        if (timing == null) return body.get();
        String failure = null;
        try {
            return body.get();
        } catch (RuntimeException e) {
            failure = e.toString();
            throw e;
        } finally {
            member.engine.enter();
            try {
                if (!member.agenda.isClosing()) timing.end(facts.get(), failure);
            } finally {
                member.engine.leaveUnchanged();
            }
        }
    }

    /** As {@link #observe}, for a call without a result. */
    public static void run(Member member, boolean collective, Supplier<Observer.Facts> facts, Runnable body) {
        observe(member, collective, facts, () -> {
            body.run();
            return true;
        });
    }

    private static Observer.@Nullable Timing begin(Member member, boolean collective) {
        member.engine.enter();
        try {
            Observer observer = member.agenda.observer;
            return observer == null ? null : observer.beginCall(collective);
        } finally {
            member.engine.leaveUnchanged();
        }
    }
}
