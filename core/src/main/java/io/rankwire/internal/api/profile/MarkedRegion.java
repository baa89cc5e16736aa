package io.rankwire.internal.api.profile;

import io.rankwire.Job;
import io.rankwire.internal.api.span.Arguments;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Observer;
import org.jspecify.annotations.Nullable;

/** A stretch of the program's own work. Any thread may close it. */
public final class MarkedRegion implements Job.Region {
    private static final int MAX_NAME_CHARS = 1024;
    private static final MarkedRegion UNOBSERVED = new MarkedRegion(null, null);

    private final @Nullable Engine engine;

    /** Under the engine's lock. Null once it is closed. */
    private @Nullable Runnable end;

    private MarkedRegion(@Nullable Engine engine, @Nullable Runnable end) {
        this.engine = engine;
        this.end = end;
    }

    public static Job.Region open(Engine engine, String name) {
        if (Arguments.required(name, "region's name").isEmpty() || name.length() > MAX_NAME_CHARS) {
            throw new IllegalArgumentException(
                    "region: the name has " + name.length() + " characters; it must have from 1 to " + MAX_NAME_CHARS);
        }
        // Without the lock, this can miss only a recording that starts just now.
        if (engine.agenda().observer == null) return UNOBSERVED;
        engine.enter();
        try {
            Observer observer = engine.agenda().observer;
            return observer == null || engine.agenda().isClosing()
                    ? UNOBSERVED
                    : new MarkedRegion(engine, observer.beginRegion(name));
        } finally {
            engine.leaveUnchanged();
        }
    }

    @Override
    public void close() {
        if (engine == null) return;
        engine.enter();
        try {
            if (end != null && !engine.agenda().isClosing()) end.run();
            end = null;
        } finally {
            engine.leaveUnchanged();
        }
    }
}
