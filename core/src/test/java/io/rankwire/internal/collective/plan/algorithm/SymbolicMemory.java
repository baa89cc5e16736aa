package io.rankwire.internal.collective.plan.algorithm;

import io.rankwire.internal.collective.plan.schedule.Call;
import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Place;

/** One rank's three buffers as symbols in one array, where a call in place makes them overlap as they really do. */
final class SymbolicMemory {
    private static final long BLOCK = 1L << 32;

    final Symbol[] cells;

    /** The last round in which a transfer read or wrote each cell, counting from 1. */
    final int[] readIn;

    final int[] writtenIn;

    private final Scenario scenario;
    private final Call call;
    private final int rank;
    private final int[] starts = new int[3];
    private final int[] lengths = new int[3];
    private final Symbol[] initial;

    SymbolicMemory(Scenario scenario, int rank, long scratchUnits) {
        this.scenario = scenario;
        this.rank = rank;
        this.call = scenario.call(rank);
        int own = (int) call.count();
        int in = scenario.wholeInput(rank) ? scenario.extent(call.inputBlocks()) : scenario.hasInput(rank) ? own : 0;
        int out =
                scenario.wholeOutput(rank) ? scenario.extent(call.outputBlocks()) : scenario.hasOutput(rank) ? own : 0;
        lengths[0] = in;
        lengths[1] = out;
        lengths[2] = (int) scratchUnits;
        starts[1] = call.inPlace() ? 0 : in;
        starts[2] = in + out;
        if (call.inPlace() && scenario.wholeInput(rank) != scenario.wholeOutput(rank)) {
            if (scenario.wholeInput(rank)) starts[1] = (int) scenario.offset(call.inputBlocks(), rank);
            else starts[0] = (int) scenario.offset(call.outputBlocks(), rank);
        }
        cells = new Symbol[in + out + lengths[2]];
        readIn = new int[cells.length];
        writtenIn = new int[cells.length];
        if (scenario.wholeInput(rank)) {
            for (int block = 0; block < scenario.size; block++) {
                int at = (int) scenario.offset(call.inputBlocks(), block);
                fill(at, scenario.count(call.inputBlocks(), block), block * BLOCK);
            }
        } else {
            fill(starts[0], call.collective() == Collective.BCAST && rank == scenario.root ? own : in, 0);
        }
        initial = cells.clone();
    }

    /** The first cell of a run, which must lie within its buffer. */
    int locate(Place place, long count, boolean writes) {
        int area = place.buffer().ordinal();
        if (place.offset() < 0 || place.offset() + count > lengths[area]) {
            throw new AssertionError("reaches outside " + place.buffer());
        }
        boolean rootsData = call.collective() == Collective.BCAST && rank == scenario.root && area == 1;
        if (writes && (area == 0 || rootsData)) throw new AssertionError("writes to its input");
        return starts[area] + (int) place.offset();
    }

    /** Checks the output, and that the rest of it is untouched. Returns a hash of the expressions in it. */
    long verify(Order order) {
        Symbol[] untouched = cells.clone();
        long shapes = 0;
        int blocks = scenario.wholeOutput(rank) ? scenario.size : 1;
        boolean nothing = !scenario.hasOutput(rank) || (call.collective() == Collective.EXCLUSIVE_SCAN && rank == 0);
        for (int block = 0; block < blocks && !nothing; block++) {
            int at = starts[1] + (int) (scenario.wholeOutput(rank) ? scenario.offset(call.outputBlocks(), block) : 0);
            long count = scenario.wholeOutput(rank) ? scenario.count(call.outputBlocks(), block) : call.count();
            for (int i = 0; i < count; i++) {
                Symbol found = cells[at + i];
                if (found == null || !isResult(found, block, i))
                    throw new AssertionError("has a wrong result: " + found);
                if (!found.order().meets(order)) throw new AssertionError("breaks the order " + order);
                shapes = shapes * 31 + found.shape();
                untouched[at + i] = initial[at + i];
            }
        }
        for (int i = 0; i < starts[2]; i++) {
            if (untouched[i] != null && !untouched[i].equals(initial[i])) throw new AssertionError("writes to a gap");
        }
        return shapes;
    }

    private boolean isResult(Symbol found, int block, int index) {
        long mine = rank * BLOCK + index;
        return switch (call.collective()) {
            case BARRIER -> false;
            case BCAST -> found.equals(Symbol.of(scenario.root, index));
            case SCATTER -> found.equals(Symbol.of(scenario.root, mine));
            case GATHER, ALL_GATHER -> found.equals(Symbol.of(block, index));
            case ALL_TO_ALL -> found.equals(Symbol.of(block, mine));
            case REDUCE, ALL_REDUCE -> found.element() == index && found.covers(scenario.size);
            case REDUCE_SCATTER -> found.element() == mine && found.covers(scenario.size);
            case SCAN -> found.element() == index && found.covers(rank + 1);
            case EXCLUSIVE_SCAN -> found.element() == index && found.covers(rank);
        };
    }

    private void fill(int at, long count, long firstElement) {
        for (int i = 0; i < count; i++) cells[at + i] = Symbol.of(rank, firstElement + i);
    }
}
