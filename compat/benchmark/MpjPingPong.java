import io.rankwire.Span;
import mpi.MPI;

void main(String[] args) throws Exception {
    MPI.Init(args);
    int peer = 1 - MPI.COMM_WORLD.Rank();
    for (int bytes : PingPong.sizes()) {
        double[] array = new double[bytes / Double.BYTES];
        PingPong.compare(
                "MPJ Express, array",
                Span.of(array),
                () -> MPI.COMM_WORLD.Send(array, 0, array.length, MPI.DOUBLE, peer, 0),
                () -> MPI.COMM_WORLD.Recv(array, 0, array.length, MPI.DOUBLE, peer, 0));
    }
    MPI.Finalize();
}
