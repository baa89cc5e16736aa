package io.rankwire.cuda.internal;

import io.rankwire.internal.memory.Device;
import io.rankwire.internal.memory.Region;

/** A GPU's memory, as reached after the work on one stream. */
public record GpuAccess(Stager stager, long stream) implements Device {
    @Override
    public Reader read(Region region, long offset, long bytes) {
        return new Download(new Passage(this, stager.down, region, offset), bytes);
    }

    @Override
    public Writer write(Region region, long offset) {
        return new Upload(new Passage(this, stager.up, region, offset));
    }

    @Override
    public String toString() {
        return stager.context.toString();
    }
}
