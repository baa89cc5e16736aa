package io.rankwire.internal.job;

import io.rankwire.internal.control.Bootstrap;
import io.rankwire.internal.progress.Alarm;
import io.rankwire.internal.progress.Scheduler;
import io.rankwire.internal.settings.Settings;
import io.rankwire.spi.TransportContext;
import java.util.Map;

/** What a rank's transports are told. */
record JobContext(Bootstrap bootstrap, Settings given, Roster roster, Scheduler scheduler, Alarm alarm)
        implements TransportContext {
    @Override
    public int rank() {
        return bootstrap.rank();
    }

    @Override
    public int size() {
        return bootstrap.size();
    }

    @Override
    public int hostOf(int rank) {
        return roster.hostOf(rank);
    }

    @Override
    public boolean singleMachine() {
        return bootstrap.singleMachine();
    }

    @Override
    public boolean oversubscribed() {
        return roster.oversubscribed;
    }

    @Override
    public byte[] secret() {
        return bootstrap.secret();
    }

    @Override
    public Map<String, String> settings() {
        return given.given();
    }

    @Override
    public long nanoTime() {
        return scheduler.nanoTime();
    }

    @Override
    public void wake() {
        alarm.ring();
    }
}
