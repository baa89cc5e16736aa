package io.rankwire;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.protocol.lifecycle.Shutdown;
import java.lang.invoke.MethodHandle;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LayersTest {
    /** From the bottom. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("settings", "os", "memory", "status"),
            List.of("control"),
            List.of("transport", "net"),
            List.of("progress"),
            List.of("protocol"),
            List.of("reduce", "topology", "collective", "window", "recovery", "observe"),
            List.of("api"),
            List.of("job", "hosting", "startup"));

    /** The layers from here up implement the public interfaces. */
    private static final int API = LAYERS.size() - 2;

    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.rankwire");

    @Test
    void eachLayerKnowsOnlyThoseBelowIt() {
        for (int layer = 0; layer < LAYERS.size() - 1; layer++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(0, layer + 1))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(layer + 1, LAYERS.size()))
                    .check(CORE);
        }
        noClasses()
                .that()
                .resideInAPackage("io.rankwire.internal..")
                .should()
                .resideOutsideOfPackages(packages(0, LAYERS.size()))
                .check(CORE);
        slices().matching("io.rankwire.internal.(*)..")
                .should()
                .beFreeOfCycles()
                .check(CORE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"api", "collective", "protocol", "transport", "control"})
    void aLayerHasNoCycleAmongItsPackages(String layer) {
        slices().assignedFrom(new SliceAssignment() {
                    @Override
                    public SliceIdentifier getIdentifierOf(JavaClass type) {
                        boolean inside = type.getName().startsWith("io.rankwire.internal." + layer + ".");
                        return inside ? SliceIdentifier.of(type.getPackageName()) : SliceIdentifier.ignore();
                    }

                    @Override
                    public String getDescription() {
                        return "the packages of " + layer;
                    }
                })
                .should()
                .beFreeOfCycles()
                .check(CORE);
    }

    @Test
    void onlyTheExecutorJoinsThePartsOfTheCollectives() {
        String collective = "io.rankwire.internal.collective.";
        noClasses()
                .that()
                .resideInAPackage(collective + "plan..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        collective + "exec..",
                        collective + "shm..",
                        collective + "check..",
                        "io.rankwire.internal.protocol..")
                .check(CORE);
        noClasses()
                .that()
                .resideInAnyPackage(collective + "shm..", collective + "check..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        collective + "exec..", collective + "plan.select..", collective + "plan.algorithm..")
                .check(CORE);
    }

    @Test
    void protocolsDoNotHoldTheEngine() {
        noFields()
                .that()
                .areDeclaredInClassesThat()
                .resideInAnyPackage(
                        "io.rankwire.internal.protocol..",
                        "io.rankwire.internal.collective..",
                        "io.rankwire.internal.recovery..")
                .and()
                .areNotDeclaredIn(Shutdown.class) // It waits.
                .should()
                .haveRawType(Engine.class)
                .check(CORE);
    }

    @Test
    void lowerLayersUseNothingOfTheApiButItsExceptions() {
        DescribedPredicate<JavaClass> api = DescribedPredicate.describe(
                "are the API",
                type -> type.getPackageName().equals("io.rankwire") && !type.isAssignableTo(Throwable.class));
        noClasses()
                .that()
                .resideInAnyPackage(packages(0, API))
                .should()
                .dependOnClassesThat(api)
                .check(CORE);
        noClasses()
                .that()
                .resideInAPackage("io.rankwire.spi")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.rankwire.internal..")
                .check(CORE);
    }

    @Test
    void onlySystemCallsSeeAMethodHandle() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.rankwire.internal.os")
                .should()
                .dependOnClassesThat()
                .areAssignableTo(MethodHandle.class)
                .check(CORE);
    }

    private static String[] packages(int from, int to) {
        return LAYERS.subList(from, to).stream()
                .flatMap(List::stream)
                .map(name -> "io.rankwire.internal." + name + "..")
                .toArray(String[]::new);
    }
}
