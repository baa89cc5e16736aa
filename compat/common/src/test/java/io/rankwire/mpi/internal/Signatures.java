package io.rankwire.mpi.internal;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The members of a package, in the form of the lists that {@code compat/signatures} writes. */
public final class Signatures {
    private Signatures() {}

    public static Set<String> reference() throws IOException {
        return new TreeSet<>(Files.readAllLines(Path.of("src/test/resources/signatures.txt")));
    }

    /** What programs can use of the package {@code mpi}, inherited members too. */
    public static Set<String> offered() throws Exception {
        Set<String> lines = new TreeSet<>();
        for (Class<?> type : publicClasses()) {
            String owner = type.getName().substring("mpi.".length()).replace('$', '.');
            for (Member member : members(type)) lines.add(owner + "." + describe(member));
        }
        return lines;
    }

    /** The members that the reference has not, wherever it declares them. */
    public static Set<String> additions() throws Exception {
        Set<String> known = reference().stream()
                .map(line -> line.replaceFirst("^\\w+(\\.Data)?\\.", ""))
                .collect(Collectors.toSet());
        return publicClasses().stream()
                .flatMap(type -> members(type).stream())
                .map(Signatures::describe)
                .filter(line -> !known.contains(line))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** The names in the migration page's line of missing members. */
    public static Set<String> listedOmissions(String dialect) throws IOException {
        String page = Files.readString(Path.of("../../docs/migration.md"));
        String list = page.split("Members of " + dialect + " that do not exist:", -1)[1]
                .split("\\R\\R", -1)[0];
        return Pattern.compile("`(\\w+\\.\\w+)`")
                .matcher(list)
                .results()
                .map(found -> found.group(1))
                .collect(Collectors.toSet());
    }

    public static Set<String> omissions() throws Exception {
        Set<String> missing = reference();
        missing.removeAll(offered());
        return missing;
    }

    /** The public methods and constructors that no instruction of the suites calls. */
    public static Set<String> uncalled() throws Exception {
        Set<String> called = new HashSet<>();
        for (Path file : classFiles("target/test-classes/io/rankwire/mpi/suites")) {
            for (PoolEntry entry : ClassFile.of().parse(file).constantPool()) {
                if (!(entry instanceof MemberRefEntry call)
                        || !call.type().stringValue().startsWith("(")) continue;
                String owner = call.owner().asInternalName().replace('/', '.');
                if (!owner.startsWith("mpi.") && !owner.contains(".suites.")) continue;
                for (Member member : members(load(owner))) {
                    if (member instanceof Executable target
                            && keyOf(target)
                                    .endsWith(" " + call.name().stringValue()
                                            + call.type().stringValue())) called.add(keyOf(target));
                }
            }
        }
        return publicClasses().stream()
                .flatMap(type -> members(type).stream())
                .filter(member -> member instanceof Executable target
                        && !called.contains(keyOf(target))
                        && !Modifier.isAbstract(member.getModifiers()))
                .map(member -> member.getDeclaringClass().getName().substring("mpi.".length()) + "." + describe(member))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static String keyOf(Executable target) {
        Class<?> result = target instanceof Method method ? method.getReturnType() : void.class;
        return target.getDeclaringClass().getName() + " " + (target instanceof Method ? target.getName() : "<init>")
                + MethodType.methodType(result, target.getParameterTypes()).toMethodDescriptorString();
    }

    private static List<Member> members(Class<?> type) {
        List<Member> members = new ArrayList<>(List.of(type.getDeclaredConstructors()));
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            if (!owner.getName().startsWith("mpi.")) continue;
            members.addAll(List.of(owner.getDeclaredFields()));
            members.addAll(List.of(owner.getDeclaredMethods()));
        }
        members.removeIf(member -> member.isSynthetic()
                || !(Modifier.isPublic(member.getModifiers()) || Modifier.isProtected(member.getModifiers())));
        return members;
    }

    private static String describe(Member member) {
        String isStatic = Modifier.isStatic(member.getModifiers()) ? " static" : "";
        if (member instanceof Field field) return field.getName() + " " + nameOf(field.getType()) + isStatic;
        var target = (Executable) member;
        boolean inner =
                target instanceof Constructor && target.getDeclaringClass().isMemberClass();
        String parameters = Arrays.stream(target.getParameterTypes())
                .skip(inner ? 1 : 0)
                .map(Signatures::nameOf)
                .collect(Collectors.joining(",", "(", ")"));
        String head = target instanceof Method method
                ? method.getName() + parameters + " " + nameOf(method.getReturnType())
                : "new" + parameters;
        return head + isStatic + (target.getExceptionTypes().length > 0 ? " throws" : "");
    }

    private static String nameOf(Class<?> type) {
        return type.getName().startsWith("mpjbuf.") ? type.getName() : type.getSimpleName();
    }

    private static List<Class<?>> publicClasses() throws IOException {
        return classFiles("target/classes/mpi").stream()
                .<Class<?>>map(
                        file -> load("mpi." + file.getFileName().toString().replace(".class", "")))
                .filter(type -> Modifier.isPublic(type.getModifiers()))
                .toList();
    }

    private static List<Path> classFiles(String folder) throws IOException {
        try (Stream<Path> files = Files.list(Path.of(folder))) {
            return files.filter(file -> file.toString().endsWith(".class")).toList();
        }
    }

    private static Class<?> load(String name) {
        try {
            return Class.forName(name, false, Signatures.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }
}
