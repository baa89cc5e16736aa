package io.rankwire.internal.settings;

/** The ports from {@code first} to {@code last}, inclusive. Port 0 lets the system choose. */
public record PortRange(int first, int last) {
    public static final PortRange ANY = new PortRange(0, 0);

    public static PortRange parse(String text) {
        String expected = "expected a port, or a range such as 7000-7099, up to 65535";
        if (!text.matches("\\d{1,5}(\\s*-\\s*\\d{1,5})?")) throw new IllegalArgumentException(expected);
        int dash = text.indexOf('-');
        int last = Integer.parseInt(text.substring(dash + 1).strip());
        int first = dash < 0 ? last : Integer.parseInt(text.substring(0, dash).strip());
        if (first > last || last > 65535) throw new IllegalArgumentException(expected);
        return new PortRange(first, last);
    }

    /** Unlike a record's {@code equals}, this has nothing to link while a job starts. */
    public boolean isAny() {
        return last == 0;
    }

    @Override
    public String toString() {
        return first == last ? Integer.toString(first) : first + "-" + last;
    }
}
