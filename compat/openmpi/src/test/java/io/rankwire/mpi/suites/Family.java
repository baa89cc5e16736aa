package io.rankwire.mpi.suites;

import static io.rankwire.mpi.internal.Suite.holds;
import static io.rankwire.mpi.internal.Suite.ints;
import static io.rankwire.mpi.internal.Suite.same;
import static mpi.MPI.INT;

import java.util.List;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Jobs that spawn others, or meet them under a name. The first argument is the part to play. */
public final class Family {
    private static final String NAME = Family.class.getName();

    private Family() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        switch (args[0]) {
            case "parent" -> parent();
            case "child" -> child(args[1]);
            case "server" -> server();
            case "client" -> meet(MPI.COMM_WORLD.connect(Intracomm.lookupName("service"), 0));
            default -> Ranks.fails(MPI.ERR_NAME, () -> Intracomm.lookupName("service"));
        }
        MPI.Finalize();
        System.out.println(args[0] + " is done");
    }

    private static void parent() throws Exception {
        Intracomm world = MPI.COMM_WORLD;
        int[] codes = {-1, -1};
        Ranks.fails(MPI.ERR_SPAWN, () -> world.spawn("NoSuchClass", null, 1, MPI.INFO_NULL, 0, codes));
        same(codes[0], MPI.ERR_SPAWN);
        var hints = new Info();
        hints.set("env", "GREETING=a b");
        Intercomm children = world.spawnMultiple(
                new String[] {"java", NAME},
                new String[][] {{NAME, "child", "0 a b"}, {"child", "1 null"}},
                ints(1, 1),
                new Info[] {hints, MPI.INFO_NULL},
                1,
                codes);
        same(codes, ints(MPI.SUCCESS, MPI.SUCCESS));
        crosswise(children.merge(false));
        children.free();
    }

    /** It leaves without disconnecting. */
    private static void child(String expected) throws Exception {
        same(MPI.COMM_WORLD.getAttr(MPI.APPNUM) + " " + System.getenv("GREETING"), expected);
        same(List.of(MPI.INFO_ENV.get("command"), Intercomm.getParent().getName()), List.of(NAME, "MPI_COMM_PARENT"));
        Intracomm all = Intercomm.getParent().merge(true);
        same(all.getRank(), 2 + MPI.COMM_WORLD.getRank());
        crosswise(all);
    }

    /** Each side has a rank of either job. */
    private static void crosswise(Intracomm all) throws MPIException {
        int rank = all.getRank();
        Intercomm sides = all.createIntercomm(all.split(rank % 2, 0), 0, 1 - rank % 2, 3);
        int[] sum = new int[1];
        sides.allReduce(ints(rank), sum, 1, INT, MPI.SUM);
        same(sum[0], rank % 2 == 0 ? 4 : 2);
    }

    private static void server() throws Exception {
        String port = Intracomm.openPort();
        Intracomm.publishName("service", port);
        System.out.println("published");
        meet(MPI.COMM_WORLD.accept(port, 0));
    }

    private static void meet(Intercomm link) throws MPIException {
        int[] size = {link.getSize()};
        link.sendRecvReplace(size, 1, INT, 0, 0, 0, 0);
        same(size[0], link.getRemoteSize());
        link.disconnect();
        holds(link.isNull());
    }
}
