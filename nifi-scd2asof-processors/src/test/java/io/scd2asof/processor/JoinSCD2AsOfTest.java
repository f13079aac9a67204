package io.scd2asof.processor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.testing.JoinFlow;
import java.nio.file.Path;
import java.util.Map;
import org.apache.nifi.components.ConfigVerificationResult;
import org.apache.nifi.components.ConfigVerificationResult.Outcome;
import org.apache.nifi.provenance.ProvenanceEventRecord;
import org.apache.nifi.provenance.ProvenanceEventType;
import org.apache.nifi.util.MockFlowFile;
import org.apache.nifi.util.MockProcessContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JoinSCD2AsOfTest {
    private static final String HISTORY = """
            customer_id,region,valid_from,valid_to,is_current
            C1,West,2026-01-01,2026-04-01,false
            C1,Central,2026-04-01,9999-12-31,true
            C2,East,2026-01-01,9999-12-31,true
            C3,North,2026-01-01,2026-02-01,false
            C3,South,2026-03-01,2026-04-01,false
            C4,bronze,2026-01-01,2026-03-01,false
            C4,gold,2026-02-01,,true
            """;
    private static final String FACTS = """
            txn_id,customer_id,txn_date,amount
            T1,C1,2026-03-15,100
            T2,C1,2026-04-01,200
            T3,C2,2026-05-10,150
            T4,C9,2026-05-10,90
            """;

    private JoinFlow flow;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        flow = JoinFlow.ofCsv(folder, HISTORY).roles("customer_id", "txn_date", "region");
    }

    @AfterEach
    void tearDown() {
        flow.close();
    }

    @Test
    void foundingExample() {
        assertThat(flow.joined(FACTS)).isEqualTo("""
                txn_id,customer_id,txn_date,amount,region
                T1,C1,2026-03-15,100,West
                T2,C1,2026-04-01,200,Central
                T3,C2,2026-05-10,150,East
                T4,C9,2026-05-10,90,
                """);
        assertThat(flow.output("success").getAttributes())
                .containsEntry("record.count", "4")
                .containsEntry("mime.type", "text/csv")
                .containsEntry("scd2.count.matched", "3")
                .containsEntry("scd2.count.unknown-key", "1")
                .containsEntry("scd2.count.in-gap", "0")
                .containsKey("scd2.history.read.at");
        assertThat(flow.runner.getCounterValue("Records Processed")).isEqualTo(4);
        assertThat(flow.runner.getCounterValue("Records unknown-key")).isEqualTo(1);
    }

    @Test
    void literalDateFromThePropertyOrAnAttribute() {
        flow.join("Fact As-Of Column", null).join("Literal As-Of Date", "2026-03-31");
        assertThat(lastFields(flow.joined(FACTS))).isEqualTo("region West West East ");

        flow.join("Literal As-Of Date", "${day}").send(FACTS.getBytes(UTF_8), Map.of("day", "1 Apr 2026"));
        assertThat(lastFields(flow.output("success").getContent())).isEqualTo("region Central Central East ");
        assertThat(flow.refusal(FACTS)).contains("Literal As-Of Date", "lacks an attribute");
    }

    @Test
    void everyMissHasItsReason() {
        flow.join("Match Status Column", "why")
                .join("Bad Record Strategy", "Treat As Unmatched")
                .join("Maximum Age", "100 days");
        String joined = flow.joined("""
                customer_id,txn_date
                C1,2026-04-02
                c1,2026-04-02
                C1,2025-12-31
                C3,2026-02-01
                C3,2026-04-01
                C2,2026-04-11T00:00:00.000001
                C2,2026-04-11
                ,2026-04-01
                C1,
                C1,1/4/26
                C4,2026-02-15
                """);
        assertThat(lastFields(joined))
                .isEqualTo(
                        "why matched unknown-key before-first-version in-gap after-last-version too-old matched null-key"
                                + " null-as-of bad-as-of ambiguous");
    }

    @Test
    void strictlyBeforeSeesTheVersionThatEndsAtTheTime() {
        flow.join("Match Rule", "Strictly Before");
        assertThat(lastFields(flow.joined(
                        "customer_id,txn_date\nC1,2026-04-01\nC1,2026-01-01\nC1,2026-04-01T00:00:00.0000001\n")))
                .isEqualTo("region West  Central");
    }

    @Test
    void badRowsFailWithTheirPlaceValueAndRemedy() {
        assertThat(flow.refusal("customer_id,txn_date\nC1,2026-01-01\n\nC1,1/4/26\n"))
                .contains(
                        "row 2 (line 4)", "'txn_date'", "'1/4/26'", "ambiguous", "Time Format", "Bad Record Strategy");
        assertThat(flow.refusal("customer_id,txn_date\nC4,2026-01-15\nC4,2026-02-15\n"))
                .contains(
                        "row 2",
                        "'C4'",
                        "[2026-01-01, 2026-03-01)",
                        "[2026-02-01, open)",
                        "'region'",
                        "Overlap Strategy");
        assertThat(flow.refusal("customer,txn_date\n")).contains("no column 'customer_id'", "'customer', 'txn_date'");
        assertThat(flow.join("Time Format", "d/M/yy").joined("customer_id,txn_date\nC1,1/4/26\n"))
                .endsWith(",Central\n");
    }

    @Test
    void settingsThatDoNotFitTheHistoryFail() {
        assertThat(flow.join("Carry Columns", "area").refusal(FACTS))
                .contains("no column 'area' in the history", "'region'");
        assertThat(flow.join("Carry Columns", "region")
                        .join("Business Key Columns", "txn_id, customer_id")
                        .refusal(FACTS))
                .contains("Business Key Columns names 2", "has 1");
    }

    @Test
    void collisionsFailUntilAPrefixOrSuffixSettlesThem() {
        String facts = "who,txn_date,Region\nC1,2026-01-01,mine\n";
        flow.join("Business Key Columns", "who").join("Carry Columns", "valid_to, REGION");
        assertThat(flow.refusal(facts)).contains("'REGION'", "Carry Prefix");
        assertThat(flow.join("Carry Prefix", "c_").join("Carry Suffix", "_then").joined(facts))
                .isEqualTo("who,txn_date,Region,c_valid_to_then,c_REGION_then\nC1,2026-01-01,mine,2026-04-01,West\n");
    }

    @Test
    void defaultsFillMissesOnly() {
        flow.join("Carry Columns", "region, valid_to")
                .join("default.valid_to", "none")
                .join("default.region", "No, \"where\"");
        assertThat(flow.joined("customer_id,txn_date\nC4,2026-05-01\nC9,2026-05-01\n"))
                .endsWith("C4,2026-05-01,gold,\nC9,2026-05-01,\"No, \"\"where\"\"\",none\n");
    }

    @Test
    void splitRowsKeepTheirOrderAndMissesCanBeSentAgain() {
        flow.join("Routing Strategy", "Route To Matched Or Unmatched").send(FACTS);
        MockFlowFile unmatched = flow.output("unmatched");
        assertThat(lastFields(flow.output("matched").getContent())).isEqualTo("region West Central East");
        assertThat(flow.output("matched").getAttribute("record.count")).isEqualTo("3");
        assertThat(unmatched.getContent()).isEqualTo("txn_id,customer_id,txn_date,amount\nT4,C9,2026-05-10,90\n");
        assertThat(flow.runner.getProvenanceEvents())
                .filteredOn(event -> event.getEventType() == ProvenanceEventType.ROUTE)
                .extracting(ProvenanceEventRecord::getRelationship)
                .containsExactly("matched", "unmatched");

        flow.send(unmatched.getContent()).runner.assertAllFlowFilesTransferred("unmatched", 1);
        flow.send("customer_id,txn_date\n").runner.assertAllFlowFilesTransferred("matched", 1);
    }

    @Test
    void oneBadFlowFileLeavesTheOthersOfItsTaskAlone() {
        flow.runner.enqueue(FACTS);
        flow.runner.enqueue("customer_id,txn_date\nC1,soon\n");
        flow.runner.enqueue(FACTS, Map.of("scd2.error", "of an earlier try"));
        flow.drain();
        assertThat(flow.output("failure").getContent()).contains("soon");
        assertThat(flow.runner.getFlowFilesForRelationship("success"))
                .hasSize(2)
                .allSatisfy(joined -> joined.assertAttributeNotExists("scd2.error"));
    }

    @Test
    void validationSaysHowToPutItRight() {
        flow.enable();
        assertThat(faults("Literal As-Of Date", "2026-01-01")).contains("clear one of the two");
        assertThat(faults("default.area", "x")).contains("add it to Carry Columns");
        assertThat(faults("region", "x")).contains("default.<carried column>");
        assertThat(faults("Match Status Column", "Region")).contains("choose another");
        assertThat(faults("Time Format", "yyyy-mm-dd")).contains("a month (MM)");
        assertThat(faults("Time Format", "yyyy-MM-dd {")).contains("type a pattern");
        assertThat(faults("Maximum Age", "old")).contains("Maximum Age");
        assertThat(faults("CSV Separator", "ab")).contains("type one such as");
        assertThat(faults("Character Set", "utf-9")).contains("windows-1252");
        flow.join("Fact As-Of Column", null);
        assertThat(faults("Carry Prefix", "c_")).contains("the facts need a time");
        assertThat(faults("Literal As-Of Date", "3/4/26")).contains("ambiguous");
    }

    @Test
    void verifyShowsWhatFactsNeedAndGainWithoutReloading() {
        flow.joined(FACTS);
        assertThat(flow.verifyJoin())
                .extracting(ConfigVerificationResult::getExplanation)
                .anyMatch(text -> text.contains("needs customer_id, txn_date and gains region (text)"))
                .anyMatch(text -> text.contains("overlap") && text.contains("'C4'"));
        assertThat(flow.join("Carry Columns", "area").verifyJoin())
                .anyMatch(step -> step.getOutcome() == Outcome.FAILED
                        && step.getExplanation().contains("'area'"));
        assertThat(flow.join("Carry Columns", "customer_id").verifyJoin())
                .anyMatch(step -> step.getOutcome() == Outcome.FAILED
                        && step.getExplanation().contains("Carry Prefix"));
        assertThat(flow.reads()).isEqualTo(1);
    }

    private String faults(String property, String value) {
        flow.join(property, value);
        String faults = ((MockProcessContext) flow.runner.getProcessContext())
                .validate()
                .toString();
        flow.join(property, null);
        return faults;
    }

    private static String lastFields(String csv) {
        return String.join(
                " ",
                csv.lines()
                        .map(line -> line.substring(line.lastIndexOf(',') + 1))
                        .toList());
    }
}
