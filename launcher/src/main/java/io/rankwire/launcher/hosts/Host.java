package io.rankwire.launcher.hosts;

/**
 * A host, as the user named it.
 *
 * @param name what ssh is given, so it may start with {@code user@}
 * @param slots how many ranks it is meant for
 * @param maxSlots how many it may be given when there are more ranks than slots
 * @param slotsStated whether the user gave a count, and did not only name the host
 */
public record Host(String name, int slots, int maxSlots, boolean slotsStated) {
    public static Host of(String name, int slots) {
        return new Host(name, slots, Integer.MAX_VALUE, false);
    }

    public String nameWithoutUser() {
        return name.substring(name.indexOf('@') + 1);
    }
}
