package io.rankwire.internal.transport;

import io.rankwire.spi.LaneCost;
import io.rankwire.spi.Transport;

/** A lane that has been chosen but need not be open. */
public record Route(String transportName, Transport transport, int rail, LaneCost cost) {
    /** Such as {@code tcp/eth0}. */
    public String label() {
        return cost.device().isEmpty() ? transportName : transportName + "/" + cost.device();
    }
}
