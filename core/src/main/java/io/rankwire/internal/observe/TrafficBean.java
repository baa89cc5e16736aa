package io.rankwire.internal.observe;

import io.rankwire.RankwireException;
import io.rankwire.internal.protocol.inspect.Tally;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.ObjectName;
import javax.management.ReflectionException;

/**
 * A rank's counters in JMX, as plain numbers, which every console and exporter can plot. Besides the five totals there
 * are {@code Peer3.BytesSent} and its like for each peer in contact, and {@code Peer3.BytesSent.tcp/eth0} for each lane.
 */
final class TrafficBean implements DynamicMBean {
    /** Tells apart the jobs of one JVM. */
    private static final AtomicInteger INSTANCES = new AtomicInteger();

    private static final List<String> COUNTERS =
            List.of("MessagesSent", "MessagesReceived", "BytesSent", "BytesReceived", "Resumptions");

    private final ObjectName name;
    private final Supplier<List<Tally>> tallies;

    private TrafficBean(ObjectName name, Supplier<List<Tally>> tallies) {
        this.name = name;
        this.tallies = tallies;
    }

    static TrafficBean register(int rank, Supplier<List<Tally>> tallies) {
        try {
            var name = new ObjectName("io.rankwire:type=Traffic,rank=" + rank + ",id=" + INSTANCES.incrementAndGet());
            var bean = new TrafficBean(name, tallies);
            ManagementFactory.getPlatformMBeanServer().registerMBean(bean, name);
            return bean;
        } catch (JMException e) {
            throw new RankwireException("join: cannot register with JMX: " + e, e);
        }
    }

    void unregister() {
        try {
            ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
        } catch (JMException goneAlready) {
            // A console can remove it.
        }
    }

    private Map<String, Long> read() {
        Map<String, Long> values = new LinkedHashMap<>();
        for (String counter : COUNTERS) values.put(counter, 0L);
        for (Tally tally : tallies.get()) {
            String peer = "Peer" + tally.peer() + ".";
            long sent = tally.bytesSentByLane().values().stream()
                    .mapToLong(Long::longValue)
                    .sum();
            long[] counts = {
                tally.messagesSent(), tally.messagesReceived(), sent, tally.bytesReceived(), tally.resumptions()
            };
            for (int i = 0; i < counts.length; i++) {
                values.merge(COUNTERS.get(i), counts[i], Long::sum);
                values.put(peer + COUNTERS.get(i), counts[i]);
            }
            tally.bytesSentByLane().forEach((lane, bytes) -> values.put(peer + "BytesSent." + lane, bytes));
        }
        return values;
    }

    @Override
    public Object getAttribute(String attribute) throws AttributeNotFoundException {
        Long value = read().get(attribute);
        if (value == null) throw new AttributeNotFoundException(attribute);
        return value;
    }

    @Override
    public AttributeList getAttributes(String[] attributes) {
        Map<String, Long> values = read();
        return new AttributeList(Arrays.stream(attributes)
                .filter(values::containsKey)
                .map(attribute -> new Attribute(attribute, values.get(attribute)))
                .toList());
    }

    @Override
    public MBeanInfo getMBeanInfo() {
        MBeanAttributeInfo[] attributes = read().keySet().stream()
                .map(attribute -> new MBeanAttributeInfo(attribute, "long", attribute, true, false, false))
                .toArray(MBeanAttributeInfo[]::new);
        return new MBeanInfo(
                getClass().getName(), "What this rank has sent and received", attributes, null, null, null);
    }

    @Override
    public void setAttribute(Attribute attribute) throws AttributeNotFoundException {
        throw new AttributeNotFoundException(attribute.getName() + " cannot be set");
    }

    @Override
    public AttributeList setAttributes(AttributeList attributes) {
        return new AttributeList();
    }

    @Override
    public Object invoke(String action, Object[] parameters, String[] signature) throws ReflectionException {
        throw new ReflectionException(new NoSuchMethodException(action));
    }
}
