package io.rankwire.transport.aeron;

import io.rankwire.internal.net.Devices;
import io.rankwire.internal.settings.Settings;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportProvider;
import io.rankwire.spi.TransportUnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.agrona.DirectBuffer;

/** Reliable UDP between any two ranks. */
public final class AeronProvider implements TransportProvider {
    /** For {@link java.util.ServiceLoader}. */
    public AeronProvider() {}

    @Override
    public String name() {
        return "aeron";
    }

    /** Behind TCP, which needs no JVM flag and leaves segmenting to the network card. */
    @Override
    public int preference() {
        return 30_000;
    }

    @Override
    public boolean confidential() {
        return false;
    }

    @Override
    public List<String> describe(Map<String, String> given) throws TransportUnavailableException {
        checkAccess();
        List<String> lines =
                new ArrayList<>(Devices.describe(Settings.defaults().withAll(given)));
        lines.add(Sizes.of(2).describe());
        return lines;
    }

    @Override
    public Transport open(TransportContext context) throws TransportUnavailableException {
        checkAccess();
        return AeronTransport.open(context);
    }

    private static void checkAccess() throws TransportUnavailableException {
        Module agrona = DirectBuffer.class.getModule();
        if (Object.class.getModule().isExported("jdk.internal.misc", agrona)) return;
        throw new TransportUnavailableException("Aeron needs the JVM option --add-opens java.base/jdk.internal.misc="
                + (agrona.isNamed() ? agrona.getName() : "ALL-UNNAMED"));
    }
}
