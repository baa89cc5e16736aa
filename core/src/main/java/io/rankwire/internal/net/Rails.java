package io.rankwire.internal.net;

import io.rankwire.internal.control.Machine;
import io.rankwire.internal.settings.Settings;
import io.rankwire.spi.TransportUnavailableException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;

/** The rails that a job would try between two hosts, for {@code jrun check}. */
public final class Rails {
    private Rails() {}

    /** This host's {@link Site}, for the others. */
    public static byte[] site(Settings settings) throws IOException, TransportUnavailableException {
        var bytes = new ByteArrayOutputStream();
        new Site(Machine.loopbackIdentity(), Devices.usable(settings)).writeTo(new DataOutputStream(bytes));
        return bytes.toByteArray();
    }

    /** {@code lower} says whether {@code mine} belongs to the lower rank. */
    public static List<NetPath> between(byte[] mine, byte[] theirs, boolean lower) throws IOException {
        return Pairing.rails(read(mine), read(theirs), lower);
    }

    private static Site read(byte[] site) throws IOException {
        return Site.readFrom(new DataInputStream(new ByteArrayInputStream(site)));
    }
}
