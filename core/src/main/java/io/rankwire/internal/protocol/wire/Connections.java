package io.rankwire.internal.protocol.wire;

import io.rankwire.internal.memory.BufferPool;
import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.transport.endpoint.Endpoints;
import io.rankwire.internal.transport.endpoint.PeerTable;
import io.rankwire.spi.Lane;

/** A rank's connections, each made on first contact. */
public final class Connections extends PeerTable<Connection> {
    private final Endpoints endpoints;
    private final Agenda agenda;
    private final RawRegion scratch;

    public Connections(Endpoints endpoints, Agenda agenda, BufferPool pool) {
        this.endpoints = endpoints;
        this.agenda = agenda;
        this.scratch = new RawRegion().at(pool.take(Lane.WHOLE_BYTES));
    }

    @Override
    protected Connection create(int rank) {
        return new Connection(endpoints.get(rank), agenda, scratch);
    }
}
