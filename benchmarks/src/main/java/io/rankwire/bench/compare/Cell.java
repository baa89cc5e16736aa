package io.rankwire.bench.compare;

/** One thing to measure. The size is the whole vector for bcast and allreduce, and one block for other collectives. */
record Cell(String operation, int ranks, long bytes) {}
