package io.rankwire.internal.observe;

import io.rankwire.internal.progress.Observer;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.EventType;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Threshold;
import org.jspecify.annotations.Nullable;

/** The flight recorder's events. Each is committed by the thread that sees the call finish, so has no stack trace. */
@SuppressWarnings({"UnusedVariable", "NullAway.Init"}) // The recorder reads the fields.
final class FlightEvents {
    private FlightEvents() {}

    static boolean areEnabled() {
        return EventType.getEventType(Message.class).isEnabled()
                || EventType.getEventType(Collective.class).isEnabled()
                || EventType.getEventType(Region.class).isEnabled();
    }

    static Call begin(boolean collective) {
        Call event = collective ? new Collective() : new Message();
        event.begin();
        return event;
    }

    static Region beginRegion() {
        var event = new Region();
        event.begin();
        return event;
    }

    @Name("io.rankwire.Region")
    @Label("Region")
    @Description("Work that the program has marked")
    @Category("Rankwire")
    @StackTrace(false)
    @Threshold("100 us")
    static final class Region extends Event {
        @Label("Rank")
        @Description("In the job")
        int rank;

        @Label("Name")
        String name;

        void commit(int ownRank, String ownName) {
            rank = ownRank;
            name = ownName;
            commit();
        }
    }

    @Category("Rankwire")
    @StackTrace(false)
    @Threshold("100 us")
    abstract static class Call extends Event {
        @Label("Rank")
        @Description("In the job")
        int rank;

        @Label("Call")
        String call;

        @Label("Communicator")
        String communicator;

        @Label("Bytes")
        @DataAmount
        long bytes;

        @Label("Failure")
        @Nullable
        String failure;

        final void commit(int ownRank, String name, Observer.Facts facts, @Nullable String cause) {
            rank = ownRank;
            call = name;
            communicator = facts.communicator();
            bytes = facts.bytes();
            failure = cause;
            fill(facts);
            commit();
        }

        abstract void fill(Observer.Facts facts);
    }

    @Name("io.rankwire.Message")
    @Label("Message")
    static final class Message extends Call {
        @Label("Peer")
        int peer;

        @Label("Tag")
        int tag;

        @Override
        void fill(Observer.Facts facts) {
            peer = facts.peer();
            tag = facts.tag();
        }
    }

    @Name("io.rankwire.Collective")
    @Label("Collective")
    static final class Collective extends Call {
        @Label("Number")
        @Description("Among the communicator's collectives, from 1")
        int number;

        @Label("Algorithm")
        String algorithm;

        @Override
        void fill(Observer.Facts facts) {
            number = facts.tag();
            algorithm = facts.algorithm();
        }
    }
}
