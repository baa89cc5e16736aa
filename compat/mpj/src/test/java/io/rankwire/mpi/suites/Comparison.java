package io.rankwire.mpi.suites;

import io.rankwire.mpi.internal.Suite;
import mpi.MPI;

/** Runs the checks that MPJ Express itself passes, on it or on Rankwire, and prints the values that each rank has seen. */
public final class Comparison {
    private Comparison() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        Suite.comparing = true;
        MpjSuites.runAll();
        System.out.println("rank " + MPI.COMM_WORLD.Rank() + " saw " + Suite.transcript());
        MPI.Finalize();
    }
}
