package io.rankwire.spi;

/** Takes what a transport has received. Experimental. */
public interface FrameSink {
    /**
     * Consumes one frame.
     *
     * @param peer the sender, which has proved that it belongs to the job
     * @param word0 of the header
     * @param word1 of the header
     * @param word2 of the header
     * @param address of the payload in native memory, valid until this method returns
     * @param bytes the length of the payload
     * @return whether more frames are welcome in this poll; false is a hint that a caller is waiting to go on
     */
    boolean onFrame(int peer, long word0, long word1, long word2, long address, int bytes);

    /**
     * Learns that a lane cannot deliver any more. It follows all frames that did arrive on that lane.
     *
     * @param peer the other end
     * @param reason such as the address and the system's error
     */
    void onBroken(int peer, String reason);
}
