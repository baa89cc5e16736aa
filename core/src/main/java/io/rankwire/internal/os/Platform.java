package io.rankwire.internal.os;

/** What kind of system this is. */
public final class Platform {
    /** Whether {@link Libc} and the classes built on it may be used. */
    public static final boolean LINUX = System.getProperty("os.name", "").equals("Linux");

    private Platform() {}
}
