package io.scd2asof.time;

import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The checked value of a Time Format property. Immutable; each thread takes a {@link #parser} of its own. */
public final class TimeFormat {
    /** ISO 8601 and the other spellings that have one meaning. */
    public static final TimeFormat AUTOMATIC = new TimeFormat(null);

    private final @Nullable Spelling spelling;

    private TimeFormat(@Nullable Spelling spelling) {
        this.spelling = spelling;
    }

    /** Reads the property; an {@link IllegalArgumentException} says what is wrong with a pattern. */
    public static TimeFormat of(@Nullable String format) {
        if (format == null || format.isBlank()) {
            return AUTOMATIC;
        }
        String name = format.strip().toLowerCase(Locale.ROOT);
        return new TimeFormat(
                switch (name) {
                    case "epoch-seconds" -> new EpochSpelling(name, Stamps.SECOND);
                    case "epoch-millis" -> new EpochSpelling(name, 1000);
                    case "epoch-micros" -> new EpochSpelling(name, 1);
                    default -> PatternSpelling.compile(format.strip());
                });
    }

    public TimeParser parser() {
        return new TimeParser(
                switch (spelling) {
                    case null -> new CommonSpellings();
                    case PatternSpelling pattern -> pattern.forAnotherThread();
                    default -> spelling;
                });
    }

    /** Reads a time typed into a property: in this format or, failing that, in a common spelling. */
    public long parseLiteral(String text) {
        long stamp = parser().parse(text);
        return stamp == Stamps.BAD ? AUTOMATIC.parser().parse(text) : stamp;
    }

    /** Writes a stamp in this format, for a table that keeps its times as text or numbers. */
    public String format(long stamp, ZoneId zone) {
        if (spelling == null || Stamps.isInfinite(stamp)) {
            return Stamps.toText(stamp);
        }
        if (spelling instanceof EpochSpelling epoch) {
            BigDecimal micros = BigDecimal.valueOf(Stamps.microsOn(true, stamp, zone));
            return micros.divide(BigDecimal.valueOf(epoch.microsPerUnit())).toPlainString();
        }
        return ((PatternSpelling) spelling).format(stamp, zone);
    }
}
