package io.rankwire.internal.hosting;

import io.rankwire.internal.control.Daemons;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives one signal to each rank that handles it, since a JVM has only one handler for it. By reflection, as core does not
 * require the module of {@code sun.misc.Signal}.
 */
final class RankSignals implements InvocationHandler {
    private static final Map<Object, RankSignals> BY_SIGNAL = new HashMap<>();

    private final Map<HostedRank, Object> handlers = new ConcurrentHashMap<>();
    private final Object signal;
    private final Object original;

    private RankSignals(Object signal) throws ReflectiveOperationException {
        this.signal = signal;
        Class<?> type = Class.forName("sun.misc.SignalHandler");
        Object proxy = Proxy.newProxyInstance(ClassLoader.getSystemClassLoader(), new Class<?>[] {type}, this);
        original =
                signal.getClass().getMethod("handle", signal.getClass(), type).invoke(null, signal, proxy);
    }

    /** Returns the rank's previous handler. */
    static synchronized Object handle(HostedRank rank, Object signal, Object handler) {
        try {
            RankSignals shared = BY_SIGNAL.get(signal);
            if (shared == null) {
                shared = new RankSignals(signal);
                BY_SIGNAL.put(signal, shared);
            }
            Object previous = shared.handlers.put(rank, handler);
            return previous != null ? previous : shared.original;
        } catch (ReflectiveOperationException e) {
            if (e.getCause() instanceof RuntimeException refusal) throw refusal;
            throw new LinkageError("sun.misc.Signal is not what it was", e);
        }
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
            throws ReflectiveOperationException {
        if (method.getDeclaringClass() == Object.class) return method.invoke(this, arguments);
        // Side by side, as in processes of their own, since handlers may call a collective.
        handlers.forEach((rank, handler) -> Daemons.start(signal + " handler", () -> {
            rank.adoptThread();
            call(method, handler);
        }));
        return null;
    }

    private void call(Method method, Object handler) {
        try {
            // The default action would end all ranks, so for one rank it counts as ignoring.
            if (!handler.toString().matches("SIG_(IGN|DFL)")) method.invoke(handler, signal);
        } catch (InvocationTargetException e) {
            Thread.currentThread()
                    .getUncaughtExceptionHandler()
                    .uncaughtException(Thread.currentThread(), e.getCause());
        } catch (IllegalAccessException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
