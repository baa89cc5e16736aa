package io.rankwire.internal.api.comm;

import io.rankwire.Communicator;
import io.rankwire.Span;
import io.rankwire.internal.api.rank.Member;
import io.rankwire.internal.api.request.NeighbourRequest;
import io.rankwire.internal.api.request.TransferRequest;
import io.rankwire.internal.api.request.TransferRequest.Kind;
import io.rankwire.internal.api.span.Boxes;
import io.rankwire.internal.api.span.RegionSpan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The transfers of one halo exchange. A <em>direction</em> is a step of -1, 0 or 1 in each of the grid's dimensions. The
 * neighbour in a direction gets the inner cells on that side, and fills the halo there. Edges and corners come straight
 * from the diagonal neighbours, so that all transfers run at once.
 */
final class Halo {
    /** That is half a million neighbours. */
    private static final int MAX_DIMENSIONS_WITH_CORNERS = 12;

    /** Past the tags of the grid's other calls, and those of faces. */
    private static final int FIRST_FACE_TAG = 1 << 10;

    private static final int FIRST_CORNER_TAG = 1 << 11;

    private final String call;
    private final boolean blocking;
    private final RankGrid grid;
    private final Member member;
    private final RegionSpan cells;
    private final long[] shape;
    private final int width;
    private final List<TransferRequest> receives = new ArrayList<>();
    private final List<TransferRequest> sends = new ArrayList<>();
    private long sentBytes;

    Halo(RankGrid grid, Span cells, long[] shape, int width, boolean blocking) {
        this.call = blocking ? "exchangeHalo" : "exchangeHaloAsync";
        this.blocking = blocking;
        this.grid = grid;
        this.member = grid.channelMember();
        this.cells = member.arguments.writable(call, cells);
        this.shape = shape;
        this.width = width;
        String misfit = Boxes.misfit(shape, this.cells);
        if (misfit != null) throw member.arguments.wrong(call, misfit + "; the shape includes the halo");
        if (shape.length < grid.dimensions()) {
            throw member.arguments.wrong(
                    call, "the shape has " + shape.length + " dimensions, and the grid " + grid.dimensions());
        }
        if (width < 0 || Arrays.stream(shape, 0, grid.dimensions()).anyMatch(extent -> extent < 3L * width)) {
            throw member.arguments.wrong(
                    call,
                    "the shape " + Arrays.toString(shape) + " has no room for a halo of width " + width
                            + " on both sides, and at least as many cells between them");
        }
    }

    NeighbourRequest start(boolean corners) {
        int dimensions = grid.dimensions();
        if (corners && dimensions > MAX_DIMENSIONS_WITH_CORNERS)
            throw member.arguments.wrong(call, "corners take up to " + MAX_DIMENSIONS_WITH_CORNERS + " dimensions");
        for (int face = 0; face < 2 * dimensions; face++) {
            int[] direction = new int[dimensions];
            direction[face / 2] = face % 2 == 0 ? -1 : 1;
            add(direction, FIRST_FACE_TAG + face, FIRST_FACE_TAG + (face ^ 1));
        }
        // The digits of a number in base 3 are a direction, and those of its mirror image the opposite one.
        int directions = corners ? Math.powExact(3, dimensions) : 0;
        for (int number = 0; number < directions; number++) {
            int[] direction = new int[dimensions];
            int steps = 0;
            for (int i = 0, rest = number; i < dimensions; i++, rest /= 3) {
                direction[i] = rest % 3 - 1;
                steps += Math.abs(direction[i]);
            }
            if (steps > 1) add(direction, FIRST_CORNER_TAG + number, FIRST_CORNER_TAG + directions - 1 - number);
        }
        receives.addAll(sends);
        return grid.start(call, receives, sentBytes, blocking);
    }

    private void add(int[] direction, int outgoingTag, int incomingTag) {
        int[] place = new int[direction.length];
        for (int i = 0; i < place.length; i++) place[i] = grid.coordinate(i) + direction[i];
        int neighbour = grid.rankAt(place);
        if (neighbour == Communicator.NO_RANK) return;
        RegionSpan inner = side(direction, width);
        receives.add(new TransferRequest(member, Kind.RECEIVE, side(direction, 0), neighbour, incomingTag));
        sends.add(new TransferRequest(member, Kind.SEND, inner, neighbour, outgoingTag));
        sentBytes += inner.bytes();
    }

    /** The cells in a direction that lie {@code inset} from the array's edge. */
    private RegionSpan side(int[] direction, int inset) {
        long[] start = new long[shape.length];
        long[] count = shape.clone();
        for (int i = 0; i < direction.length; i++) {
            start[i] = direction[i] == 0 ? width : direction[i] < 0 ? inset : shape[i] - width - inset;
            count[i] = direction[i] == 0 ? shape[i] - 2L * width : width;
        }
        return Boxes.of(cells, shape, start, count);
    }
}
