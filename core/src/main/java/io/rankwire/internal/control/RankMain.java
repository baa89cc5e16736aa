package io.rankwire.internal.control;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The main class of a rank under {@code jrun}: connects to the agent, then calls the program's main method as
 * {@code java} would. So {@code jrun} learns why a rank failed even if it never joined.
 */
public final class RankMain {
    /** A system property with {@code --add-opens} and {@code --add-exports} options that {@link #open} carries out. */
    public static final String OPENINGS = "io.rankwire.openings";

    private static final int WRONG_COMMAND_LINE = 2;

    private RankMain() {}

    /** The first argument is the program's main class. */
    public static void main(String[] args) throws Throwable {
        open();
        prepareInput();
        String ticket = Cue.resolve(Objects.requireNonNull(System.getenv(LaunchedRank.TICKET_VARIABLE)));
        run(LaunchedRank.connect(ticket), ClassLoader.getSystemClassLoader(), args);
    }

    /** Call it before anything keeps {@link System#in}. */
    public static void prepareInput() {
        String wish = System.clearProperty(InputOnDemand.WISH);
        if (wish != null) InputOnDemand.install(wish);
    }

    /** Opens the JDK's packages to the class path as {@code java -jar} does for a manifest, and warns as the options would. */
    public static void open() throws ReflectiveOperationException {
        String options = System.clearProperty(OPENINGS);
        if (options == null) return;
        Class<?> modules = Class.forName("jdk.internal.module.Modules");
        for (String option : options.split(" ", -1)) {
            String target = option.split("=", -1)[1];
            String name = target.substring(target.indexOf('/') + 1);
            Module module = ModuleLayer.boot()
                    .findModule(target.substring(0, target.indexOf('/')))
                    .orElse(null);
            if (module == null || !module.getPackages().contains(name)) {
                System.err.println("WARNING: " + option + " names no package of the JDK");
                continue;
            }
            String method = option.startsWith("--add-opens") ? "addOpensToAllUnnamed" : "addExportsToAllUnnamed";
            modules.getMethod(method, Module.class, String.class).invoke(null, module, name);
        }
    }

    /** Runs a rank's program on its main thread. */
    public static void run(LaunchedRank launcher, ClassLoader loader, String[] args) throws Throwable {
        MainGuard.install(launcher);
        Class<?> type;
        Method main;
        Constructor<?> constructor = null;
        try {
            type = Class.forName(args[0].replace('/', '.'), false, loader);
            main = findMain(type);
            if (!Modifier.isStatic(main.getModifiers())) constructor = type.getDeclaredConstructor();
        } catch (ReflectiveOperationException | LinkageError e) {
            String problem = e instanceof NoSuchMethodException
                    ? "found no main method that can be called in class "
                    : "could not find or load main class ";
            launcher.client.failed(WRONG_COMMAND_LINE, "Error: " + problem + args[0] + "\nCaused by: " + e + "\n");
            launcher.exit(WRONG_COMMAND_LINE);
            return;
        }
        String[] own = Arrays.copyOfRange(args, 1, args.length);
        Method dialect = DialectMain.callerFor(type);
        try {
            if (dialect == null) call(main, constructor, own);
            else dialect.invoke(null, main, constructor, own);
        } catch (InvocationTargetException e) {
            Throwable failure = Objects.requireNonNull(e.getCause());
            hideOwnFrames(failure, Collections.newSetFromMap(new IdentityHashMap<>()));
            throw failure;
        }
    }

    /** Calls a class's main method as {@code java} would. What that throws is the cause of the exception. */
    public static void callMain(Class<?> type, String[] args) throws ReflectiveOperationException {
        Method main = findMain(type);
        call(main, Modifier.isStatic(main.getModifiers()) ? null : type.getDeclaredConstructor(), args);
    }

    private static void call(Method main, @Nullable Constructor<?> constructor, String[] args)
            throws ReflectiveOperationException {
        Object instance = null;
        if (constructor != null) {
            constructor.setAccessible(true);
            instance = constructor.newInstance();
        }
        main.setAccessible(true);
        if (main.getParameterCount() == 0) main.invoke(instance);
        else main.invoke(instance, (Object) args);
    }

    /** As in JLS 12.1.4: declared or inherited, static or not, with arguments for preference. */
    private static Method findMain(Class<?> type) throws NoSuchMethodException {
        Method main = findMain(type, String[].class);
        if (main == null) main = findMain(type, new Class<?>[0]);
        if (main == null) throw new NoSuchMethodException(type.getName() + ".main");
        return main;
    }

    private static @Nullable Method findMain(Class<?> type, Class<?>... parameters) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (isMain(method, parameters)) return method;
            }
        }
        for (Method method : type.getMethods()) {
            if (isMain(method, parameters)) return method;
        }
        return null;
    }

    private static boolean isMain(Method method, Class<?>[] parameters) {
        return method.getName().equals("main")
                && method.getReturnType() == void.class
                && !Modifier.isPrivate(method.getModifiers())
                && Arrays.equals(method.getParameterTypes(), parameters);
    }

    private static void hideOwnFrames(@Nullable Throwable failure, Set<Throwable> seen) {
        if (failure == null || !seen.add(failure)) return;
        StackTraceElement[] frames = failure.getStackTrace();
        int kept = frames.length;
        boolean own = false;
        while (kept > 0 && isPlumbing(frames[kept - 1].getClassName()))
            own |= frames[--kept].getClassName().equals(RankMain.class.getName());
        if (own) failure.setStackTrace(Arrays.copyOf(frames, kept));
        hideOwnFrames(failure.getCause(), seen);
        for (Throwable suppressed : failure.getSuppressed()) hideOwnFrames(suppressed, seen);
    }

    private static boolean isPlumbing(String className) {
        return className.equals(RankMain.class.getName())
                || className.equals("java.lang.Thread")
                || className.startsWith("io.rankwire.internal.hosting.")
                || className.startsWith("java.lang.reflect.")
                || className.startsWith("jdk.internal.reflect.");
    }
}
