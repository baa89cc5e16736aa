package io.rankwire.internal.hosting;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassElement;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.MethodBuilder;
import java.lang.classfile.MethodElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Rewrites a class, so that what it asks of the process it asks of its rank, through {@link RankSystem}. Immutable. */
public final class Redirection {
    private static final String SYSTEM = "Ljava/lang/System;";
    private static final String RUNTIME = "Ljava/lang/Runtime;";
    private static final String SIGNAL = "Lsun/misc/Signal;";
    private static final String THREAD = "Ljava/lang/Thread;";
    private static final String IO = "Ljava/lang/IO;";
    private static final String DEFAULT_HANDLER = "DefaultUncaughtExceptionHandler";
    private static final ClassDesc TARGET = ClassDesc.of(RankSystem.class.getName());

    /** A class may keep one of these, and it must then stay the same stream whichever the rank sets later. */
    private static final Set<String> STREAMS = Set.of("in", "out", "err");

    private final Set<String> methods =
            new HashSet<>(List.of("exit", "halt", "addShutdownHook", "getenv", "setIn", "setOut", "setErr"));

    public Redirection(boolean ownClock) {
        if (ownClock) methods.add("nanoTime");
    }

    /** Returns the same array if there is nothing to rewrite, as in most classes. */
    public byte[] apply(byte[] original) {
        if (!mentionsAnOwner(original)) return original;
        // Each instruction keeps its effect on the stack, so the old stack maps hold. New ones would need all the types
        // that the class names, and those of an optional dependency may be absent.
        ClassFile files = ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS);
        ClassModel model = files.parse(original);
        for (PoolEntry entry : model.constantPool()) {
            if (entry instanceof MemberRefEntry member
                    && (isRedirected(member.owner().asSymbol(), member.name().stringValue()) || isStream(member)))
                return files.transformClass(model, this::rewriteMember);
        }
        return original;
    }

    private static boolean mentionsAnOwner(byte[] file) {
        String text = new String(file, StandardCharsets.ISO_8859_1);
        return text.contains("java/lang/System")
                || text.contains("java/lang/Runtime")
                || text.contains("sun/misc/Signal")
                || text.contains("readln")
                || text.contains(DEFAULT_HANDLER);
    }

    private static boolean isStream(MemberRefEntry member) {
        return member.owner().asSymbol().descriptorString().equals(SYSTEM)
                && STREAMS.contains(member.name().stringValue());
    }

    private boolean isRedirected(ClassDesc owner, String method) {
        String type = owner.descriptorString();
        if (type.equals(SIGNAL)) return method.equals("handle");
        if (type.equals(THREAD)) return method.endsWith(DEFAULT_HANDLER);
        if (type.equals(IO)) return method.equals("readln");
        return methods.contains(method) && (type.equals(SYSTEM) || type.equals(RUNTIME));
    }

    private void rewriteMember(ClassBuilder builder, ClassElement element) {
        if (element instanceof MethodModel method) builder.transformMethod(method, this::rewriteBody);
        else builder.with(element);
    }

    private void rewriteBody(MethodBuilder builder, MethodElement element) {
        if (!(element instanceof CodeModel body)) {
            builder.with(element);
            return;
        }
        builder.withCode(code -> {
            for (CodeElement instruction : body) rewrite(code, instruction);
            body.findAttribute(Attributes.stackMapTable()).ifPresent(code::with);
        });
    }

    private void rewrite(CodeBuilder code, CodeElement element) {
        if (element instanceof InvokeInstruction call
                && call.owner().asSymbol().descriptorString().equals(SIGNAL)
                && call.name().equalsString("handle")) {
            code.invokestatic(
                    TARGET,
                    "handle",
                    MethodTypeDesc.of(ConstantDescs.CD_Object, ConstantDescs.CD_Object, ConstantDescs.CD_Object));
            code.checkcast(call.typeSymbol().returnType());
        } else if (element instanceof InvokeInstruction call
                && isRedirected(call.owner().asSymbol(), call.name().stringValue())) {
            ClassDesc owner = call.owner().asSymbol();
            MethodTypeDesc type = call.typeSymbol();
            code.invokestatic(
                    TARGET,
                    call.name().stringValue(),
                    owner.descriptorString().equals(RUNTIME) ? type.insertParameterTypes(0, owner) : type);
        } else if (element instanceof FieldInstruction field && isStream(field.field())) {
            code.invokestatic(TARGET, field.name().stringValue(), MethodTypeDesc.of(field.typeSymbol()));
        } else if (element instanceof InvokeDynamicInstruction site) {
            rewriteReferences(code, site);
        } else {
            code.with(element);
        }
    }

    /** Such as {@code System::exit}. */
    private void rewriteReferences(CodeBuilder code, InvokeDynamicInstruction site) {
        ConstantDesc[] arguments = site.bootstrapArgs().toArray(new ConstantDesc[0]);
        boolean changed = false;
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i] instanceof DirectMethodHandleDesc method
                    && !method.owner().descriptorString().equals(SIGNAL)
                    && isRedirected(method.owner(), method.methodName())) {
                arguments[i] = MethodHandleDesc.ofMethod(
                        DirectMethodHandleDesc.Kind.STATIC, TARGET, method.methodName(), method.invocationType());
                changed = true;
            }
        }
        if (changed) {
            code.invokedynamic(DynamicCallSiteDesc.of(
                    site.bootstrapMethod(), site.name().stringValue(), site.typeSymbol(), arguments));
        } else {
            code.with(site);
        }
    }
}
