package io.rankwire.rdma.internal.verbs;

/** Memory regions and queue pairs that may be used together. */
public interface ProtectionDomain extends AutoCloseable {
    /** Access flags, with the values of verbs. The device may always read a region for its own process. */
    int LOCAL_WRITE = 1;

    int REMOTE_WRITE = 2;
    int REMOTE_READ = 4;

    /** Lets the bus reorder the writes to a region, which a completion still follows. Ignored where it is not offered. */
    int RELAXED_ORDERING = 1 << 20;

    /** Pinned memory, and the keys that work requests must show for it. */
    interface MemoryRegion extends AutoCloseable {
        int localKey();

        int remoteKey();

        @Override
        void close();
    }

    /** Buffers for the messages of any number of queue pairs, taken in the order posted. */
    interface SharedReceiveQueue extends AutoCloseable {
        void post(long id, long address, int bytes, int localKey);

        @Override
        void close();
    }

    /** The path that datagrams take to one port. */
    interface AddressHandle extends AutoCloseable {
        @Override
        void close();
    }

    MemoryRegion register(long address, long bytes, int access);

    SharedReceiveQueue createReceiveQueue(int depth);

    AddressHandle createAddressHandle(Path path);

    /** Makes a queue pair in its reset state. Its sends and receives both complete on {@code completions}. */
    QueuePair createQueuePair(
            QueuePair.Type type, CompletionQueue completions, SharedReceiveQueue receives, int sendDepth);

    @Override
    void close();
}
