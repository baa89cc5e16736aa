package io.rankwire.internal.control;

import org.jspecify.annotations.Nullable;

/** A rank as its coordinator knows it: by one link after another. It is used under the coordinator's monitor. */
final class Attendee {
    final int rank;
    final Replay replay = new Replay();

    /** Of its {@link Uplink}. */
    final long name;

    Switchboard.@Nullable Line line;

    /** Stands for {@link #line} in its handler, which ignores what an earlier line still brings. */
    @Nullable
    Link link;

    Attendee(int rank, long name) {
        this.rank = rank;
        this.name = name;
    }

    void send(Frame frame) {
        if (line != null) line.send(frame);
        replay.sent(frame);
    }

    /** Closes its link behind the frames that have been sent. */
    void finish() {
        if (line != null) line.finish();
    }
}
