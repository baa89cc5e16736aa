package io.rankwire.simulator.internal.sim;

import io.rankwire.internal.collective.exec.Switches;
import io.rankwire.internal.collective.exec.Switches.Reduction;
import io.rankwire.internal.collective.plan.select.Offload;
import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.reduce.Operator;
import io.rankwire.internal.reduce.Reducers;
import io.rankwire.simulator.internal.fabric.Aggregation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The reductions under way in a subnet's switches, with their data. */
public final class Sharp {
    private static final Set<Operator> OPERATORS =
            Set.of(Operator.SUM, Operator.MIN, Operator.MAX, Operator.BIT_AND, Operator.BIT_OR, Operator.BIT_XOR);
    private static final Set<ElementType> TYPES = Set.of(
            ElementType.SHORT,
            ElementType.INT,
            ElementType.LONG,
            ElementType.FLOAT16,
            ElementType.FLOAT,
            ElementType.DOUBLE);

    private final Subnet subnet;
    private final int[] hosts;
    private final Reducers reducers = new Reducers();
    private final Map<Reduction, Gathering> gatherings = new HashMap<>();
    private int finished;

    /** {@code hosts} has the host of each rank. */
    public Sharp(Subnet subnet, int[] hosts) {
        this.subnet = subnet;
        this.hosts = hosts.clone();
    }

    /** How many reductions the switches have done. */
    public int finished() {
        synchronized (subnet) {
            return finished;
        }
    }

    /** One rank's access. {@code wake} is run when it has a result. */
    public Switches access(Runnable wake) {
        return new Switches() {
            @Override
            public Offload offload() {
                return Aggregation.offer(subnet.fabric);
            }

            @Override
            public boolean supports(Operator operator, ElementType type) {
                return OPERATORS.contains(operator) && TYPES.contains(type);
            }

            @Override
            public Ticket contribute(Reduction reduction, int member, byte[] vector) {
                synchronized (subnet) {
                    return gatherings.computeIfAbsent(reduction, Gathering::new).add(member, vector, wake);
                }
            }
        };
    }

    private final class Gathering {
        final Reduction reduction;
        final Aggregation tree;
        final Map<Integer, Place> places = new TreeMap<>();
        byte @Nullable [] total;
        volatile @Nullable String error;

        Gathering(Reduction reduction) {
            this.reduction = reduction;
            int[] memberHosts =
                    reduction.ranks().stream().mapToInt(rank -> hosts[rank]).toArray();
            tree = new Aggregation(subnet.fabric, memberHosts, reduction.bytes(), this::deliver, () -> {
                error = "a failed cable has cut the switches' reduction tree";
                places.values().forEach(place -> place.wake.run());
            });
        }

        Place add(int member, byte[] vector, Runnable wake) {
            var place = new Place(this, vector, wake);
            places.put(member, place);
            if (places.size() == reduction.ranks().size()) gatherings.remove(reduction);
            subnet.submit(reduction.ranks().get(member), () -> tree.contribute(member));
            return place;
        }

        void deliver(int member) {
            if (total == null) {
                total = tree.combine(
                        places.values().stream().map(place -> place.vector).toList(), this::combine);
                finished++;
            }
            Place place = Objects.requireNonNull(places.get(member));
            place.result = total;
            place.wake.run();
        }

        byte[] combine(byte[] left, byte[] right) {
            Operator operator = reduction.operator();
            var sum = new ArrayRegion(left, 1);
            if (operator != null)
                reducers.of(operator, reduction.type())
                        .combine(sum, 0, sum, 0, new ArrayRegion(right, 1), 0, left.length);
            return left;
        }
    }

    private final class Place implements Switches.Ticket {
        final Gathering gathering;
        final byte[] vector;
        final Runnable wake;
        byte @Nullable [] result;

        Place(Gathering gathering, byte[] vector, Runnable wake) {
            this.gathering = gathering;
            this.vector = vector;
            this.wake = wake;
        }

        @Override
        public byte @Nullable [] result() {
            synchronized (subnet) {
                return result;
            }
        }

        @Override
        public @Nullable String error() {
            return gathering.error;
        }

        @Override
        public List<Integer> awaited() {
            synchronized (subnet) {
                return IntStream.range(0, gathering.reduction.ranks().size())
                        .filter(member -> !gathering.places.containsKey(member))
                        .boxed()
                        .toList();
            }
        }
    }
}
