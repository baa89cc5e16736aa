package io.rankwire.internal.hosting;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Set;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** Defines the program's classes anew for one rank, so that ranks share no static fields. Resources come from its parent. */
final class RankLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    private final ClassPath classes;
    private final HostedRank rank;

    RankLoader(ClassPath classes, HostedRank rank) {
        super(new URL[0], ClassLoader.getSystemClassLoader());
        this.classes = classes;
        this.rank = rank;
    }

    static @Nullable HostedRank rankOf(@Nullable ClassLoader loader) {
        return loader instanceof RankLoader own ? own.rank : null;
    }

    /** That of the rank whose code is innermost on this thread's stack. A method reference leaves only a hidden frame. */
    static @Nullable RankLoader onStack() {
        return StackWalker.getInstance(
                        Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.SHOW_HIDDEN_FRAMES))
                .walk(frames -> frames.map(frame -> frame.getDeclaringClass().getClassLoader())
                        .filter(RankLoader.class::isInstance)
                        .map(RankLoader.class::cast)
                        .findFirst())
                .orElse(null);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        ClassPath.Entry entry;
        try {
            entry = classes.find(name);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
        if (entry == null) return Class.forName(name, false, getParent());
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            describePackage(name, entry);
            return defineClass(name, entry.bytes(), 0, entry.bytes().length, entry.source());
        }
    }

    /** Libraries read their own version there. */
    private void describePackage(String className, ClassPath.Entry entry) {
        String name = className.substring(0, Math.max(0, className.lastIndexOf('.')));
        Manifest manifest = entry.manifest();
        if (manifest == null || name.isEmpty()) return;
        synchronized (getClassLoadingLock(name.concat("."))) {
            if (getDefinedPackage(name) == null)
                definePackage(name, manifest, entry.source().getLocation());
        }
    }
}
