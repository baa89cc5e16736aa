package io.rankwire.testkit;

import io.rankwire.Communicator;
import io.rankwire.JoinOptions;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Makes one test of a {@link RankTest} method for each of its numbers of ranks. */
final class RankCounts implements TestTemplateInvocationContextProvider {
    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getTestMethod(), RankTest.class);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        Method method = context.getRequiredTestMethod();
        RankTest test = AnnotationSupport.findAnnotation(method, RankTest.class).orElseThrow();
        require(List.of(method.getParameterTypes()).contains(Communicator.class), method, "a Communicator parameter");
        require(test.ranks().length > 0, method, "at least one number of ranks");
        require(test.timeoutSeconds() > 0, method, "a positive timeoutSeconds");
        Map<String, String> settings = new HashMap<>();
        for (String setting : test.settings()) {
            String[] nameAndValue = setting.split("=", 2);
            require(nameAndValue.length == 2, method, "each of its settings as NAME=value, and not " + setting);
            var _ = JoinOptions.defaults().with(nameAndValue[0].strip(), nameAndValue[1]); // It names a mistake.
            settings.put(nameAndValue[0].strip(), nameAndValue[1]);
        }
        if (test.strict()) settings.put("RANKWIRE_STRICT", "true");
        return IntStream.of(test.ranks()).mapToObj(ranks -> new Count(ranks, test, settings));
    }

    private static void require(boolean met, Method method, String need) {
        if (!met) throw new ExtensionConfigurationException("@RankTest " + method.getName() + " needs " + need);
    }

    private record Count(int ranks, RankTest test, Map<String, String> settings)
            implements TestTemplateInvocationContext {
        @Override
        public String getDisplayName(int index) {
            return ranks == 1 ? "1 rank" : ranks + " ranks";
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            return List.of(new TestJob(ranks, test, settings));
        }
    }
}
