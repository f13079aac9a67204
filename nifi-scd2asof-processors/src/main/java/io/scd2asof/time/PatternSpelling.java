package io.scd2asof.time;

import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A {@code java.time} pattern, resolved strictly, with English names in any case. */
final class PatternSpelling implements Spelling {
    private static final ZonedDateTime SAMPLE = ZonedDateTime.of(2026, 11, 23, 17, 45, 56, 0, ZoneOffset.UTC);

    private final String pattern;
    private final DateTimeFormatter formatter;
    private final @Nullable NumericPattern shortcut;
    private final TimeCursor cursor = new TimeCursor();

    private PatternSpelling(String pattern, DateTimeFormatter formatter, @Nullable NumericPattern shortcut) {
        this.pattern = pattern;
        this.formatter = formatter;
        this.shortcut = shortcut;
    }

    static PatternSpelling compile(String pattern) {
        String letters = pattern.replaceAll("'[^']*'", "");
        DateTimeFormatterBuilder builder =
                new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
        if (letters.contains("y") && !letters.contains("G")) {
            // Strict resolving wants an era beside yyyy, which nobody writes.
            builder.parseDefaulting(ChronoField.ERA, 1);
        }
        DateTimeFormatter formatter = builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
        TemporalAccessor sample;
        try {
            sample = formatter.parse(formatter.format(SAMPLE.withZoneSameInstant(ZoneId.of("UTC"))));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("it cannot read what it writes: " + e.getMessage(), e);
        }
        // DD is the day of the year, which beside a month is a slip for dd that works in January alone.
        if (sample.query(TemporalQueries.localDate()) == null || (letters.contains("D") && letters.contains("M"))) {
            throw new IllegalArgumentException(
                    "it needs a year (yyyy), a month (MM) and a day (dd), in that letter case");
        }
        if (letters.matches(".*[HhKkmsS].*") && sample.query(TemporalQueries.localTime()) == null) {
            throw new IllegalArgumentException(
                    "its time of day is incomplete: use HH for 0 to 23, or hh with a for AM and PM");
        }
        return new PatternSpelling(pattern, formatter, NumericPattern.of(pattern));
    }

    PatternSpelling forAnotherThread() {
        return new PatternSpelling(pattern, formatter, shortcut);
    }

    String format(long stamp, ZoneId zone) {
        LocalDateTime time = Stamps.toLocalDateTime(Stamps.micros(stamp));
        return formatter.format(
                Stamps.isInstant(stamp) ? time.atOffset(ZoneOffset.UTC).atZoneSameInstant(zone) : time.atZone(zone));
    }

    @Override
    public long parse(byte[] text, int from, int to) {
        if (shortcut != null) {
            cursor.reset(text, from, to);
            long stamp = shortcut.parse(cursor);
            if (stamp != Stamps.BAD) {
                return stamp;
            }
        }
        try {
            TemporalAccessor parsed = formatter.parse(new String(text, from, to - from, StandardCharsets.UTF_8));
            LocalDate date = LocalDate.from(parsed);
            if (date.getYear() < 0 || date.getYear() > 9999) {
                return Stamps.BAD;
            }
            if (parsed.isSupported(ChronoField.INSTANT_SECONDS)) {
                return Stamps.of(Instant.from(parsed));
            }
            LocalTime time = parsed.query(TemporalQueries.localTime());
            return time == null ? Stamps.of(date) : Stamps.of(date.atTime(time));
        } catch (DateTimeException e) {
            return Stamps.BAD;
        }
    }

    @Override
    public String expectation(String text) {
        return "is not a time under Time Format " + pattern;
    }
}
