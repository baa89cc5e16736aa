package mpi;

import io.rankwire.mpi.internal.Fault;

/** {@link Intracomm}'s calls that start or find other jobs. A job of Rankwire has a fixed set of ranks, so each of them fails. */
@SuppressWarnings("DoNotCallSuggester") // Programs must still compile.
abstract class ProcessCalls extends ScanCalls {
    /** Not offered. */
    public static String openPort() throws MPIException {
        throw Errors.WORLD.raise(Fault.notOffered("openPort"));
    }

    /** Not offered. */
    public static String openPort(Info info) throws MPIException {
        throw Errors.WORLD.raise(Fault.notOffered("openPort"));
    }

    /** Not offered. */
    public static void closePort(String name) throws MPIException {
        throw Errors.WORLD.raise(Fault.notOffered("closePort"));
    }

    /** Not offered. */
    public static void publishName(String service, String port) throws MPIException {
        throw Errors.WORLD.raise(Fault.notOffered("publishName"));
    }

    /** Not offered. */
    public static void publishName(String service, Info info, String port) throws MPIException {
        throw Errors.WORLD.raise(Fault.notOffered("publishName"));
    }

    /** Not offered. */
    public static void unpublishName(String service, String port) throws MPIException {
        throw Errors.WORLD.raise(Fault.notOffered("unpublishName"));
    }

    /** Not offered. */
    public static void unpublishName(String service, Info info, String port) throws MPIException {
        throw Errors.WORLD.raise(Fault.notOffered("unpublishName"));
    }

    /** Not offered. */
    public static String lookupName(String service) throws MPIException {
        throw Errors.WORLD.raise(Fault.notOffered("lookupName"));
    }

    /** Not offered. */
    public static String lookupName(String service, Info info) throws MPIException {
        throw Errors.WORLD.raise(Fault.notOffered("lookupName"));
    }

    /** Not offered. */
    public Intercomm accept(String port, int root) throws MPIException {
        throw errors().raise(Fault.notOffered("accept"));
    }

    /** Not offered. */
    public Intercomm accept(String port, Info info, int root) throws MPIException {
        throw errors().raise(Fault.notOffered("accept"));
    }

    /** Not offered. */
    public Intercomm connect(String port, int root) throws MPIException {
        throw errors().raise(Fault.notOffered("connect"));
    }

    /** Not offered. */
    public Intercomm connect(String port, Info info, int root) throws MPIException {
        throw errors().raise(Fault.notOffered("connect"));
    }

    /** Not offered. */
    public Intercomm spawn(String command, String[] argv, int maxprocs, Info info, int root, int[] errcodes)
            throws MPIException {
        throw errors().raise(Fault.notOffered("spawn"));
    }

    /** Not offered. */
    public Intercomm spawnMultiple(
            String[] commands, String[][] argv, int[] maxprocs, Info[] info, int root, int[] errcodes)
            throws MPIException {
        throw errors().raise(Fault.notOffered("spawnMultiple"));
    }
}
