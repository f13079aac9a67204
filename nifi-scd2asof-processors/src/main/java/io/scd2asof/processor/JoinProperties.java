package io.scd2asof.processor;

import io.scd2asof.service.Choice;
import io.scd2asof.service.FormatProperties;
import io.scd2asof.service.SCD2HistoryService;
import io.scd2asof.service.TimeProperties;
import io.scd2asof.service.Validators;
import java.util.List;
import java.util.stream.Stream;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.Validator;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.processor.util.StandardValidators;

/** The properties of {@link JoinSCD2AsOf}, in the order of the job. */
final class JoinProperties {
    enum Match implements Choice {
        AT_OR_BEFORE("The version in effect at the fact's time: valid_from <= time < valid_to."),
        STRICTLY_BEFORE(
                "The version in effect just before it: valid_from < time <= valid_to. For features that must not"
                        + " leak what became known at that very time.");

        private final String description;

        Match(String description) {
            this.description = description;
        }

        @Override
        public String getDescription() {
            return description;
        }
    }

    enum BadRecords implements Choice {
        FAIL("The whole FlowFile goes to failure, untouched, with the row and the cause in scd2.error."),
        TREAT_AS_UNMATCHED("The row is kept as a miss, with the reason bad-key, bad-as-of or ambiguous.");

        private final String description;

        BadRecords(String description) {
            this.description = description;
        }

        @Override
        public String getDescription() {
            return description;
        }
    }

    enum Routing implements Choice {
        ROUTE_TO_SUCCESS(
                "Every row goes to success, in order. A miss has nulls, or the defaults, in the carried columns."),
        ROUTE_TO_MATCHED_OR_UNMATCHED(
                "The rows are split. Those that missed get no carried columns, so that they can be joined again later.");

        private final String description;

        Routing(String description) {
            this.description = description;
        }

        @Override
        public String getDescription() {
            return description;
        }
    }

    static final String DEFAULT_PREFIX = "default.";

    static final PropertyDescriptor HISTORY = new PropertyDescriptor.Builder()
            .name("History Service")
            .description(
                    "The history to join to: a DatabaseSCD2HistoryService for a table, or a FileSCD2HistoryService for a file.")
            .required(true)
            .identifiesControllerService(SCD2HistoryService.class)
            .build();

    static final FormatProperties FORMAT = new FormatProperties(
            "Fact Format",
            "The format of the FlowFile, in and out. With CSV, JSON and Avro each row's bytes are kept, and columns are only appended.",
            true);

    static final PropertyDescriptor KEY_COLUMNS = new PropertyDescriptor.Builder()
            .name("Business Key Columns")
            .description(
                    "The facts' key columns, in the order of the history's, such as customer_id or, for a nested field,"
                            + " /customer/id. Leave it unset if they have the history's names.")
            .addValidator(Validators.COLUMN_LIST)
            .build();

    static final PropertyDescriptor AS_OF_COLUMN = new PropertyDescriptor.Builder()
            .name("Fact As-Of Column")
            .description(
                    "The column that holds when each fact happened, such as txn_date. Set this or Literal As-Of Date.")
            .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
            .build();

    static final PropertyDescriptor AS_OF_LITERAL = new PropertyDescriptor.Builder()
            .name("Literal As-Of Date")
            .description(
                    "One time for all of a FlowFile's facts, such as 2026-03-31 or ${report.date}. Set this or Fact As-Of Column.")
            .expressionLanguageSupported(ExpressionLanguageScope.FLOWFILE_ATTRIBUTES)
            .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
            .build();

    static final PropertyDescriptor TIME_FORMAT = TimeProperties.timeFormat("the facts' times");

    static final PropertyDescriptor CARRY_COLUMNS = new PropertyDescriptor.Builder()
            .name("Carry Columns")
            .description(
                    "The history columns to append to each fact, in this order, such as customer_key, region. Verify"
                            + " lists them. For a value on a miss other than null, add a property such as default.customer_key.")
            .required(true)
            .addValidator(Validators.COLUMN_LIST)
            .build();

    static final PropertyDescriptor PREFIX = new PropertyDescriptor.Builder()
            .name("Carry Prefix")
            .description("Put before each carried column's name: with customer_, region becomes customer_region.")
            .addValidator(Validator.VALID)
            .build();

    static final PropertyDescriptor SUFFIX = new PropertyDescriptor.Builder()
            .name("Carry Suffix")
            .description("Put after each carried column's name: with _then, region becomes region_then.")
            .addValidator(Validator.VALID)
            .build();

    static final PropertyDescriptor MATCH_RULE = new PropertyDescriptor.Builder()
            .name("Match Rule")
            .description("Whether a fact sees a version that starts exactly at its time.")
            .required(true)
            .allowableValues(Match.class)
            .defaultValue(Match.AT_OR_BEFORE)
            .build();

    static final PropertyDescriptor MAXIMUM_AGE = new PropertyDescriptor.Builder()
            .name("Maximum Age")
            .description("A version that started longer than this before the fact does not match, such as 30 days or"
                    + " 100 millis. For quotes and readings, which go stale.")
            .addValidator(StandardValidators.TIME_PERIOD_VALIDATOR)
            .build();

    static final PropertyDescriptor STATUS_COLUMN = new PropertyDescriptor.Builder()
            .name("Match Status Column")
            .description(
                    "The name of one more column, such as match_status, for each row's reason: matched, unknown-key,"
                            + " in-gap and so on. Unmatched rows get it too, so leave it unset where they are joined again.")
            .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
            .build();

    static final PropertyDescriptor BAD_RECORDS = new PropertyDescriptor.Builder()
            .name("Bad Record Strategy")
            .description(
                    "What happens to a fact whose key or time cannot be read, or that falls in overlapping versions.")
            .required(true)
            .allowableValues(BadRecords.class)
            .defaultValue(BadRecords.FAIL)
            .build();

    static final PropertyDescriptor ROUTING = new PropertyDescriptor.Builder()
            .name("Routing Strategy")
            .description("Whether rows that miss stay with the others.")
            .required(true)
            .allowableValues(Routing.class)
            .defaultValue(Routing.ROUTE_TO_SUCCESS)
            .build();

    static final List<PropertyDescriptor> ALL = Stream.of(
                    List.of(HISTORY),
                    FORMAT.descriptors(),
                    List.of(KEY_COLUMNS, AS_OF_COLUMN, AS_OF_LITERAL, TIME_FORMAT, CARRY_COLUMNS, PREFIX, SUFFIX),
                    List.of(MATCH_RULE, MAXIMUM_AGE, STATUS_COLUMN, BAD_RECORDS, ROUTING))
            .flatMap(List::stream)
            .toList();

    private JoinProperties() {}

    static PropertyDescriptor defaultValue(String name) {
        boolean isDefault = name.startsWith(DEFAULT_PREFIX);
        return new PropertyDescriptor.Builder()
                .name(name)
                .description(
                        "The value of this carried column in a fact that misses, such as -1 for the unknown member.")
                .dynamic(true)
                .addValidator(
                        isDefault
                                ? Validator.VALID
                                : (subject, input, context) -> Validators.invalid(
                                        subject,
                                        "an added property is named default.<carried column>, such as default.region; rename or delete it"))
                .build();
    }
}
