package io.rankwire.launcher.check;

import io.rankwire.internal.control.Frame;
import io.rankwire.internal.control.Frame.Kind;
import io.rankwire.launcher.LaunchException;
import io.rankwire.launcher.hosts.Host;
import io.rankwire.launcher.job.AgentHandle;
import io.rankwire.launcher.job.Attempts;
import io.rankwire.launcher.job.Expansion;
import io.rankwire.launcher.job.JobOutput;
import io.rankwire.launcher.job.Recordings;
import io.rankwire.launcher.job.Supervisor;
import io.rankwire.launcher.job.Supervisor.Site;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Surveys a cluster: each host alone, then the rails between those that work, then the speed of those that connect. */
public final class Inspection {
    private static final Duration GRACE = Duration.ofSeconds(3);
    private static final Duration FOR_EACH_ROUND = Duration.ofSeconds(5);
    private static final int SIGNALLED = 128;

    /** Prepares a job with one rank on each of some hosts, as the user's options say. */
    public interface Jobs {
        List<Site> prepare(List<Host> hosts, Class<?> main, List<String> arguments) throws IOException;
    }

    private final Jobs jobs;
    private final Duration limit;
    private final Survey survey;

    private Inspection(List<Host> hosts, Jobs jobs, Duration limit) {
        this.jobs = jobs;
        this.limit = limit;
        survey = new Survey(hosts);
    }

    /** {@code limit} is for each step, and the measuring gets more for each round. */
    public static Survey of(List<Host> hosts, Jobs jobs, int maxRounds, Duration limit)
            throws IOException, InterruptedException {
        var inspection = new Inspection(hosts, jobs, limit);
        inspection.visitHosts();
        inspection.tryRails();
        inspection.measureLinks(maxRounds);
        return inspection.survey;
    }

    private void visitHosts() throws IOException {
        List<Captured> agents = new ArrayList<>();
        List<CompletableFuture<String>> failures = new ArrayList<>();
        for (Host host : survey.hosts) {
            var agent = new Captured(jobs.prepare(List.of(host), HostFacts.class, List.of())
                    .getFirst()
                    .agent());
            var failure = new CompletableFuture<String>()
                    .completeOnTimeout(
                            "a JVM did not finish within " + limit.toSeconds() + " s",
                            limit.toMillis(),
                            TimeUnit.MILLISECONDS);
            agent.start(frame -> {
                if (frame.kind() == Kind.BROKEN || frame.kind() == Kind.FAILED) failure.complete(frame.text());
                if (frame.kind() == Kind.EXITED)
                    failure.complete(
                            frame.value() == 0 ? "" : "a JVM exited with " + frame.value() + ": " + frame.text());
            });
            agents.add(agent);
            failures.add(failure);
        }
        for (int host = 0; host < agents.size(); host++) {
            String failure = failures.get(host).join();
            agents.get(host).finish();
            if (failure.isEmpty())
                survey.facts.put(host, HostFacts.of(agents.get(host).records()));
            else survey.failures.put(host, failure.strip());
        }
        agents.forEach(AgentHandle::awaitEnd);
    }

    private void tryRails() throws IOException, InterruptedException {
        List<Integer> hosts = List.copyOf(survey.facts.keySet());
        for (List<String> fields : run("trying the rails", hosts, Reach.class, List.of(), limit)) {
            Reach rail = Reach.of(fields);
            survey.rails.add(new Reach(hosts.get(rail.from()), hosts.get(rail.to()), rail.rail(), rail.fault()));
        }
    }

    private void measureLinks(int maxRounds) throws IOException, InterruptedException {
        List<Integer> hosts = connectedHosts();
        Duration time = limit.plus(FOR_EACH_ROUND.multipliedBy(Math.min(maxRounds, hosts.size())));
        for (List<String> fields :
                run("measuring the links", hosts, Gauge.class, List.of(Integer.toString(maxRounds)), time))
            survey.links.add(Speed.of(fields).among(hosts));
    }

    /** Leaves out the host that is cut off from the most others, until none is, since a job needs every pair. */
    private List<Integer> connectedHosts() {
        List<Integer> hosts = new ArrayList<>(survey.facts.keySet());
        List<Reach> cuts = new ArrayList<>(survey.cuts());
        while (!cuts.isEmpty()) {
            Map<Integer, Integer> counts = new HashMap<>();
            for (Reach cut : cuts)
                IntStream.of(cut.from(), cut.to()).forEach(host -> counts.merge(host, 1, Integer::sum));
            int worst = Collections.max(counts.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
            hosts.remove(Integer.valueOf(worst));
            cuts.removeIf(cut -> cut.from() == worst || cut.to() == worst);
        }
        return hosts;
    }

    private List<List<String>> run(
            String step, List<Integer> hosts, Class<?> main, List<String> arguments, Duration time)
            throws IOException, InterruptedException {
        if (hosts.size() < 2) return List.of();
        List<Captured> agents = new ArrayList<>();
        List<Site> sites = new ArrayList<>();
        for (Site site : jobs.prepare(hosts.stream().map(survey.hosts::get).toList(), main, arguments)) {
            agents.add(new Captured(site.agent()));
            sites.add(new Site(site.name(), site.ranks(), agents.getLast()));
        }
        var policy = new Supervisor.Policy(time, GRACE, false, 0, time);
        int status = Attempts.run(
                0,
                _ -> new Supervisor(
                        sites, policy, Expansion.NONE, new JobOutput(sites.size(), false, null), new Recordings(null)),
                "jrun check, " + step);
        if (status > SIGNALLED) throw new LaunchException(status, "the check was cut short");
        if (status != 0) survey.unfinished.add(step);
        return agents.stream().flatMap(agent -> agent.records().stream()).toList();
    }

    /** An agent whose rank's standard output is kept, and not passed on. */
    private static final class Captured implements AgentHandle {
        private final AgentHandle agent;
        private final ByteArrayOutputStream output = new ByteArrayOutputStream();

        Captured(AgentHandle agent) {
            this.agent = agent;
        }

        List<List<String>> records() {
            String text = output.toString(StandardCharsets.UTF_8);
            return Records.parse(text.substring(0, text.lastIndexOf('\n') + 1));
        }

        @Override
        public void start(Consumer<Frame> receiver) {
            agent.start(frame -> {
                if (frame.kind() == Kind.OUTPUT && frame.value() == 1) output.writeBytes(frame.body());
                else receiver.accept(frame);
            });
        }

        @Override
        public void send(Frame frame) {
            agent.send(frame);
        }

        @Override
        public void finish() {
            agent.finish();
        }

        @Override
        public void awaitEnd() {
            agent.awaitEnd();
        }
    }
}
