package io.rankwire.launcher.hosts;

/**
 * A host, as the user or the scheduler named it.
 *
 * @param name what ssh is given, so it may start with {@code user@}
 * @param slots how many ranks it is meant for
 * @param maxSlots how many it may be given when there are more ranks than slots
 * @param slotsStated whether the user gave a count, and did not only name the host
 * @param port where its sshd listens, or 0 to leave that to ssh
 */
public record Host(String name, int slots, int maxSlots, boolean slotsStated, int port) {
    public static Host of(String name, int slots) {
        return new Host(name, slots, Integer.MAX_VALUE, false, 0);
    }

    /** A user's name may have an {@code @} of its own. */
    public String nameWithoutUser() {
        return name.substring(name.lastIndexOf('@') + 1);
    }

    /** Whether the user has said how to log in to it. */
    public boolean hasLogin() {
        return port != 0 || name.contains("@");
    }
}
