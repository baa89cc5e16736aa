package io.rankwire.internal.api.rank;

import io.rankwire.Bridge;
import io.rankwire.Communicator;
import io.rankwire.Port;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The calls of a communicator that bring other processes in, which is the job's work. Their arguments are checked. */
public interface Meetings {
    Communicator repair(Communicator comm, long timeoutNs);

    Communicator grow(Communicator comm, long timeoutNs);

    Bridge accept(Communicator comm, @Nullable Port port, int root, long timeoutNs);

    Bridge connect(Communicator comm, @Nullable String name, int root, long timeoutNs);

    Bridge spawn(Communicator comm, @Nullable List<List<String>> programs, int root, long timeoutNs);
}
