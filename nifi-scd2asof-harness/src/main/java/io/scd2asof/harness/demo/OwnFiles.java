package io.scd2asof.harness.demo;

import io.scd2asof.harness.Flow;
import io.scd2asof.harness.Service;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** A user's history and fact files, with the roles of their columns. Each option sets the property that its help names. */
@SuppressWarnings("NullAway.Init") // picocli fills in the required options.
final class OwnFiles implements Scenario {
    enum Format {
        CSV,
        JSON,
        Avro
    }

    @Option(
            names = "--history",
            required = true,
            paramLabel = "FILE",
            converter = ReadableFile.class,
            description = "One row for each version of a key")
    private Path history;

    @Option(
            names = "--facts",
            required = true,
            paramLabel = "FILE",
            converter = ReadableFile.class,
            description = "The rows to enrich")
    private Path facts;

    @Option(
            names = "--key",
            required = true,
            paramLabel = "COLUMNS",
            description = "The history's Business Key Columns, comma separated")
    private String key;

    @Option(
            names = "--carry",
            required = true,
            paramLabel = "COLUMNS",
            description = "Carry Columns: the history's columns to append")
    private String carry;

    @ArgGroup(multiplicity = "1")
    private AsOf asOf;

    @Option(
            names = "--fact-key",
            paramLabel = "COLUMNS",
            description = "The facts' Business Key Columns, where their names differ")
    private String factKey = "";

    @Option(names = "--valid-from", paramLabel = "COLUMN", description = "Valid From Column (default: valid_from)")
    private String validFrom = "";

    @Option(names = "--valid-to", paramLabel = "COLUMN", description = "Valid To Column (default: valid_to)")
    private String validTo = "";

    @Option(
            names = "--version-end",
            paramLabel = "KIND",
            description = "Version End: Exclusive (default), Inclusive, 'Inclusive Day' or 'Next Version Start'")
    private String versionEnd = "";

    @Option(
            names = "--history-format",
            paramLabel = "FORMAT",
            description = "History Format: CSV (default), JSON or Avro")
    private Format historyFormat = Format.CSV;

    @Option(names = "--fact-format", paramLabel = "FORMAT", description = "Fact Format: CSV (default), JSON or Avro")
    private Format factFormat = Format.CSV;

    @Option(
            names = {"-H", "--history-property"},
            paramLabel = "NAME=VALUE",
            description = "Any other property of the history, such as -H 'Time Format=M/d/yyyy'")
    private Map<String, String> moreForHistory = new HashMap<>();

    @Option(
            names = {"-J", "--join-property"},
            paramLabel = "NAME=VALUE",
            description = "Any other property of the join, such as -J 'Match Status Column=status'")
    private Map<String, String> moreForJoin = new HashMap<>();

    @Override
    public Service history(Flow flow) {
        return flow.service(
                "FileSCD2HistoryService",
                merged(
                        Map.of(
                                "History File", history.toString(),
                                "History Format", historyFormat.name(),
                                "Business Key Columns", key,
                                "Valid From Column", validFrom,
                                "Valid To Column", validTo,
                                "Version End", versionEnd),
                        moreForHistory));
    }

    @Override
    public Map<String, String> joinProperties() {
        return merged(
                Map.of(
                        "Fact Format",
                        factFormat.name(),
                        "Business Key Columns",
                        factKey,
                        "Fact As-Of Column",
                        asOf.column,
                        "Literal As-Of Date",
                        asOf.date,
                        "Carry Columns",
                        carry),
                moreForJoin);
    }

    @Override
    public Path facts() {
        return facts;
    }

    /** Leaves out the options that were not given, so that the components' own defaults apply. */
    private static Map<String, String> merged(Map<String, String> options, Map<String, String> more) {
        Map<String, String> properties = new HashMap<>(options);
        properties.values().removeIf(String::isEmpty);
        properties.putAll(more);
        return properties;
    }

    static final class AsOf {
        @Option(
                names = "--as-of",
                required = true,
                paramLabel = "COLUMN",
                description = "Fact As-Of Column: each fact's time")
        String column = "";

        @Option(
                names = "--as-of-date",
                required = true,
                paramLabel = "DATE",
                description = "Literal As-Of Date: one time for all facts")
        String date = "";
    }

    static final class ReadableFile implements ITypeConverter<Path> {
        @Override
        public Path convert(String name) {
            Path file = Path.of(name).toAbsolutePath();
            if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
                throw new TypeConversionException(file + " is not a readable file");
            }
            return file;
        }
    }
}
