package io.rankwire.launcher.agent;

import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.Link;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The frames between {@code jrun} and an agent on another host. Any thread may send, and one receives. */
public interface Channel {
    /** Does nothing once the channel is broken; the receiving thread finds that out. */
    void send(Frame frame);

    /** The next frame, or null at the end. */
    @Nullable
    Frame receive() throws IOException;

    /** Makes the channel private, unless it is. Both ends call this at the same point, before other threads send. */
    void encrypt() throws IOException;

    /** Over a link with TLS. */
    static Channel of(Link link) {
        return new Channel() {
            @Override
            public void send(Frame frame) {
                link.send(frame);
            }

            @Override
            public @Nullable Frame receive() {
                return link.receive();
            }

            @Override
            public void encrypt() {}
        };
    }
}
