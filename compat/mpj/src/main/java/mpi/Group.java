package mpi;

import io.rankwire.mpi.internal.Dialect;
import io.rankwire.mpi.internal.ErrorClass;
import io.rankwire.mpi.internal.Groups;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Some ranks of the job, in an order. */
public final class Group {
    public static final int EMPTY = 3;

    io.rankwire.@Nullable Group ranks;

    Group(io.rankwire.@Nullable Group ranks) {
        this.ranks = ranks;
    }

    /** Does nothing: the garbage collector frees it. */
    public void free() {}

    public int Size() throws MPIException {
        return MPI.get(() -> of(this).size());
    }

    /** {@return the calling rank's number in it, or {@link MPI#UNDEFINED}} */
    public int Rank() throws MPIException {
        return MPI.get(() -> Groups.rank(Dialect.MPJ, of(this)));
    }

    public static int[] Translate_ranks(Group group1, int[] ranks1, Group group2) throws MPIException {
        return MPI.get(() -> Groups.translate(Dialect.MPJ, of(group1), ranks1, of(group2)));
    }

    /** {@return {@link MPI#IDENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}} */
    public static int Compare(Group group1, Group group2) throws MPIException {
        return codeOf(MPI.get(() -> Groups.compare(of(group1), of(group2))));
    }

    public static Group Union(Group group1, Group group2) throws MPIException {
        return make(() -> of(group1).union(of(group2)));
    }

    public static Group Intersection(Group group1, Group group2) throws MPIException {
        return make(() -> of(group1).intersection(of(group2)));
    }

    public static Group Difference(Group group1, Group group2) throws MPIException {
        return make(() -> of(group1).difference(of(group2)));
    }

    public Group Incl(int[] ranks) throws MPIException {
        return make(() -> of(this).select(Groups.distinct(of(this), ranks)));
    }

    public Group Excl(int[] ranks) throws MPIException {
        return make(() -> of(this).without(Groups.checked(of(this), ranks)));
    }

    /** Picks ranks by triples of first, last and stride. */
    public Group Range_incl(int[][] ranges) throws MPIException {
        return make(() -> of(this).select(Groups.expand(of(this), ranges)));
    }

    public Group Range_excl(int[][] ranges) throws MPIException {
        return make(() -> of(this).without(Groups.expand(of(this), ranges)));
    }

    static int codeOf(Groups.Likeness likeness) {
        return switch (likeness) {
            case IDENTICAL -> MPI.IDENT;
            case CONGRUENT -> MPI.CONGRUENT;
            case SIMILAR -> MPI.SIMILAR;
            case UNEQUAL -> MPI.UNEQUAL;
        };
    }

    static io.rankwire.Group of(@Nullable Group group) {
        MPI.session();
        if (group == null || group.ranks == null) throw ErrorClass.GROUP.fault("the group is null");
        return group.ranks;
    }

    private static Group make(Supplier<io.rankwire.Group> ranks) {
        return new Group(MPI.get(ranks));
    }
}
