package mpi;

import io.rankwire.mpi.internal.Dialect;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Groups;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Some ranks of the job, in an order. */
public final class Group implements Freeable {
    io.rankwire.@Nullable Group ranks;

    Group(io.rankwire.@Nullable Group ranks) {
        this.ranks = ranks;
    }

    public int getSize() throws MPIException {
        return Errors.WORLD.get(() -> of(this).size());
    }

    /** {@return the calling rank's number in it, or {@link MPI#UNDEFINED}} */
    public int getRank() throws MPIException {
        return Errors.WORLD.get(() -> Groups.rank(Dialect.OPEN_MPI, of(this)));
    }

    @Override
    public void free() throws MPIException {
        Errors.WORLD.run(() -> of(this));
        if (!equals(MPI.GROUP_EMPTY)) ranks = null;
    }

    public boolean isNull() {
        return ranks == null;
    }

    public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
        return Errors.WORLD.get(() -> Groups.translate(Dialect.OPEN_MPI, of(group1), ranks1, of(group2)));
    }

    /** {@return {@link MPI#IDENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}} */
    public static int compare(Group group1, Group group2) throws MPIException {
        return Errors.WORLD.get(() -> Groups.compare(of(group1), of(group2)).ordinal());
    }

    public static Group union(Group group1, Group group2) throws MPIException {
        return make(() -> of(group1).union(of(group2)));
    }

    public static Group intersection(Group group1, Group group2) throws MPIException {
        return make(() -> of(group1).intersection(of(group2)));
    }

    public static Group difference(Group group1, Group group2) throws MPIException {
        return make(() -> of(group1).difference(of(group2)));
    }

    public Group incl(int[] ranks) throws MPIException {
        return make(() -> of(this).select(Groups.distinct(of(this), ranks)));
    }

    public Group excl(int[] ranks) throws MPIException {
        return make(() -> of(this).without(Groups.checked(of(this), ranks)));
    }

    /** Picks ranks by triples of first, last and stride. */
    public Group rangeIncl(int[][] ranges) throws MPIException {
        return make(() -> of(this).select(Groups.expand(of(this), ranges)));
    }

    public Group rangeExcl(int[][] ranges) throws MPIException {
        return make(() -> of(this).without(Groups.expand(of(this), ranges)));
    }

    static io.rankwire.Group of(@Nullable Group group) {
        if (group == null || group.ranks == null) throw ErrorClass.GROUP.fault("the group is null, or has been freed");
        return group.ranks;
    }

    private static Group make(Supplier<io.rankwire.Group> ranks) throws MPIException {
        return new Group(Errors.WORLD.get(ranks));
    }
}
