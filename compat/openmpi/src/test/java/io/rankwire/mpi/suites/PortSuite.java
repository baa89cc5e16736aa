package io.rankwire.mpi.suites;

import io.rankwire.Codec;
import io.rankwire.Rankwire;
import java.util.UUID;
import mpi.Group;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;

final class PortSuite extends Ranks {
    private final Info none = MPI.INFO_NULL;
    private final String service = Rankwire.join().world().bcast("a/b\n" + UUID.randomUUID(), Codec.STRING, 0);

    public void twoHalvesMeetUnderAName() throws Exception {
        Intracomm half = world.split(rank % 2, 0);
        String port = rank == 0 ? Intracomm.openPort(none) : null;
        if (rank == 0) Intracomm.publishName(service, none, port);
        world.barrier();
        Intercomm link = rank % 2 == 0
                ? half.accept(port, none, 0)
                : half.connect(Intracomm.lookupName(service, none) + "\0\0 ", none, 0);
        same(Group.translateRanks(link.getRemoteGroup(), ints(rank / 2), world.getGroup()), ints(rank ^ 1));
        int[] theirs = new int[size / 2];
        link.allGather(ints(rank), 1, INT, theirs, 1, INT);
        same(theirs, table(size / 2, i -> 2 * i + 1 - rank % 2));
        link.disconnect();
        holds(link.isNull());
        if (rank == 0) {
            Intracomm.unpublishName(service, none, port);
            Intracomm.closePort(port);
            fails(MPI.ERR_PORT, () -> Intracomm.closePort(port));
            fails(MPI.ERR_SERVICE, () -> Intracomm.unpublishName(service, port));
        }
        half.free();
    }

    public void anUnknownPortFailsOnAllRanks() throws Exception {
        String port = Intracomm.openPort();
        Intracomm.closePort(port);
        fails(MPI.ERR_PORT, () -> world.connect(port, last));
        fails(MPI.ERR_PORT, () -> world.connect("no port", 0));
        fails(MPI.ERR_PORT, () -> world.accept(port, 0));
        fails(MPI.ERR_ROOT, () -> world.accept(port, size));
        fails(MPI.ERR_ARG, () -> world.spawn("java", null, 0, none, last, null));
        holds(Intercomm.getParent().isNull());
    }
}
