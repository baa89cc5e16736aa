package mpi;

import io.rankwire.mpi.internal.Channel;
import io.rankwire.mpi.internal.Collectives;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Items;
import io.rankwire.mpi.internal.Messages;
import io.rankwire.mpi.internal.Parts;
import io.rankwire.mpi.internal.Pending;
import io.rankwire.mpi.internal.Topology;
import io.rankwire.mpi.internal.TypeHandle;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a {@link Comm} is made of, and what the classes with its calls have in common. */
abstract class CommState {
    static final Parts ONLY_ON_ROOT =
            Parts.varied(new Items(null, 0, 0, TypeHandle.predefined(null)), new int[0], new int[0]);

    final Attributes attributes = new Attributes();

    private @Nullable Channel channel;
    private @Nullable Supplier<Channel> comingChannel;
    private Errors errors = Errors.WORLD;

    final void open(@Nullable Channel opened, Errors handler, String name) {
        channel = opened;
        comingChannel = null;
        errors = opened == null ? Errors.WORLD : handler;
        attributes.name = name;
    }

    final void openLater(Supplier<Channel> coming, Errors handler) {
        comingChannel = coming;
        errors = handler;
    }

    /** Makes a new communicator, which gets this one's error handler. It is null if there is no channel for this rank. */
    final <C extends CommState> C derive(C child, Supplier<@Nullable Channel> maker) throws MPIException {
        child.open(get(maker), errors.copy(), "");
        return child;
    }

    final boolean isOpen() {
        return channel != null || comingChannel != null;
    }

    final Channel channel() {
        if (channel != null) return channel;
        MPI.session();
        if (comingChannel == null) throw ErrorClass.COMM.fault("the communicator is null, or has been freed");
        channel = comingChannel.get();
        return channel;
    }

    final Errors errors() {
        return errors;
    }

    final Messages messages() {
        return channel().messages;
    }

    final Collectives blocking() {
        return channel().collectives(false);
    }

    final Collectives nonBlocking() {
        return channel().collectives(true);
    }

    final Topology topology() {
        return topology(Topology.class);
    }

    final <T extends Topology> T topology(Class<T> kind) {
        Topology topology = channel().topology;
        if (topology == null || !kind.isInstance(topology))
            throw ErrorClass.TOPOLOGY.fault("the communicator has no topology of the kind that this call needs");
        return kind.cast(topology);
    }

    final boolean isRoot(int root) {
        return !channel().isInter() && channel().local.rank() == root;
    }

    final <T extends @Nullable Object> T get(Supplier<T> call) throws MPIException {
        return errors.get(call);
    }

    final void run(Runnable call) throws MPIException {
        errors.run(call);
    }

    final Request start(Supplier<Pending> call) throws MPIException {
        return new Request(errors, get(call));
    }

    static Items items(@Nullable Object buf, int count, Datatype type) {
        return new Items(buf, 0, count, Datatype.of(type));
    }

    static Parts even(Object buf, int count, Datatype type) {
        return Parts.even(items(buf, count, type));
    }

    static Parts varied(Object buf, int[] counts, int[] displs, Datatype type) {
        return Parts.varied(items(buf, 0, type), counts, displs);
    }

    static Parts typed(Object buf, int[] counts, int[] displs, Datatype[] types) {
        return Parts.typed(items(buf, 0, MPI.BYTE), counts, displs, rank -> Datatype.of(types[rank]));
    }
}
