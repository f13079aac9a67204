package io.scd2asof.harness.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The reference workload, and variations that each change one thing about it. */
enum Shape {
    REFERENCE("The reference"),
    NUMERIC_KEY("Numeric keys") {
        @Override
        List<String> key(int number) {
            return List.of(Long.toString(1_000_000 + 7L * number));
        }
    },
    UUID_KEY("UUID keys in capitals") {
        @Override
        List<String> key(int number) {
            return List.of(UUID.nameUUIDFromBytes(customerId(number).getBytes(UTF_8))
                    .toString()
                    .toUpperCase(Locale.ROOT));
        }
    },
    COMPOSITE_KEY("Composite keys") {
        @Override
        List<String> keyColumns() {
            return List.of("source_system", "customer_id");
        }

        @Override
        List<String> key(int number) {
            return List.of("SYS" + number % 4, customerId(number / 4));
        }
    },
    LONG_KEYS("Keys that differ in their last bytes") {
        @Override
        List<String> key(int number) {
            return List.of("urn:example:warehouse:emea:retail:customer:" + customerId(number));
        }
    },
    OFFSETS("Timestamps with offsets") {
        @Override
        String historyTime(LocalDate day) {
            return day + "T00:00:00Z";
        }

        @Override
        String factTime(LocalDate day, int second) {
            return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(day.atStartOfDay(ZoneOffset.UTC)
                    .plusSeconds(second)
                    .withZoneSameInstant(ZoneOffset.ofHours(second % 17 - 8)));
        }
    },
    TIME_FORMAT("A custom Time Format") {
        @Override
        String factTime(LocalDate day, int second) {
            return day.getMonthValue() + "/" + day.getDayOfMonth() + "/" + day.getYear();
        }

        @Override
        Map<String, String> joinProperties() {
            return Map.of("Time Format", "M/d/yyyy");
        }
    },
    QUOTED("Every field quoted"),
    WIDE_ROWS("Rows of 100 columns"),
    MANY_CARRIED("30 carried columns"),
    ONE_KEY("All versions under one key"),
    ALL_MISSING("All rows missing"),
    SPLIT("Split routing") {
        @Override
        Map<String, String> joinProperties() {
            return Map.of("Routing Strategy", "Route To Matched Or Unmatched");
        }
    };

    private final String title;

    Shape(String title) {
        this.title = title;
    }

    String title() {
        return title;
    }

    List<String> keyColumns() {
        return List.of("customer_id");
    }

    List<String> key(int number) {
        return List.of(customerId(number));
    }

    /** The key's SQL type if it is not text, in which case the history must be a table. */
    Optional<String> keyType() {
        return Optional.ofNullable(
                Map.of(NUMERIC_KEY, "BIGINT", UUID_KEY, "UUID").get(this));
    }

    String historyTime(LocalDate day) {
        return day.toString();
    }

    String factTime(LocalDate day, int second) {
        return day.toString();
    }

    Map<String, String> joinProperties() {
        return Map.of();
    }

    int extraFactColumns() {
        return this == WIDE_ROWS ? 94 : 0;
    }

    int extraCarriedColumns() {
        return this == MANY_CARRIED ? 27 : 0;
    }

    int percentUnknown() {
        return this == ALL_MISSING ? 100 : 2;
    }

    static String customerId(int number) {
        return "C" + Integer.toString(100_000_000 + number).substring(1);
    }
}
