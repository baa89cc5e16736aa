package mpi;

/** A graph, as it was given to {@link Intracomm#Create_graph}. */
public final class GraphParms {
    public int[] index = {};
    public int[] edges = {};

    public GraphParms() {}
}
