import io.rankwire.Span;
import java.nio.DoubleBuffer;
import mpi.MPI;

void main(String[] args) throws Exception {
    MPI.Init(args);
    for (int bytes : PingPong.sizes()) {
        int count = bytes / Double.BYTES;
        double[] array = new double[count];
        compare("Open MPI, array", array, count, Span.of(array));
        DoubleBuffer direct = MPI.newDoubleBuffer(count);
        compare("Open MPI, direct buffer", direct, count, Span.of(direct));
    }
    MPI.Finalize();
}

void compare(String name, Object buffer, int count, Span span) throws Exception {
    int peer = 1 - MPI.COMM_WORLD.getRank();
    PingPong.compare(
            name,
            span,
            () -> MPI.COMM_WORLD.send(buffer, count, MPI.DOUBLE, peer, 0),
            () -> MPI.COMM_WORLD.recv(buffer, count, MPI.DOUBLE, peer, 0));
}
