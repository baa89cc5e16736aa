package io.rankwire.internal.net;

import io.rankwire.internal.control.Machine;
import io.rankwire.internal.settings.Settings;
import io.rankwire.spi.TransportContext;
import io.rankwire.spi.TransportUnavailableException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;

/**
 * Where a rank is on the network.
 *
 * @param machine equal for two ranks exactly when they reach each other over loopback
 * @param devices its other addresses, the fastest first
 */
public record Site(String machine, List<Device> devices) {
    private static final Site SINGLE_MACHINE = new Site("", List.of());

    static Site of(TransportContext context) throws TransportUnavailableException {
        if (context.singleMachine()) return SINGLE_MACHINE;
        try {
            return new Site(
                    Machine.loopbackIdentity(),
                    Devices.usable(Settings.defaults().withAll(context.settings())));
        } catch (IOException e) {
            throw new TransportUnavailableException("cannot identify this machine: " + e.getMessage(), e);
        }
    }

    void writeTo(DataOutput out) throws IOException {
        out.writeUTF(machine);
        out.writeByte(devices.size());
        for (Device device : devices) {
            byte[] address = device.address().getAddress();
            out.writeByte(address.length);
            out.write(address);
            out.writeByte(device.prefixBits());
            out.writeByte(device.role().ordinal());
            out.writeInt(device.megabits());
            out.writeInt(device.mtu());
            out.writeUTF(device.name());
        }
    }

    static Site readFrom(DataInput in) throws IOException {
        String machine = in.readUTF();
        int count = in.readUnsignedByte();
        if (count > Devices.MAX_DEVICES) throw new IOException("over " + Devices.MAX_DEVICES + " interfaces");
        List<Device> devices = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            byte[] bytes = new byte[in.readUnsignedByte()];
            in.readFully(bytes);
            InetAddress address = InetAddress.getByAddress(bytes);
            int prefixBits = in.readUnsignedByte();
            int role = in.readUnsignedByte();
            int megabits = in.readInt();
            int mtu = in.readInt();
            if (prefixBits > Byte.SIZE * address.getAddress().length
                    || role >= Device.Role.values().length
                    || megabits <= 0) {
                throw new IOException("an impossible interface");
            }
            devices.add(new Device(in.readUTF(), address, prefixBits, megabits, mtu, Device.Role.values()[role]));
        }
        return new Site(machine, devices);
    }
}
