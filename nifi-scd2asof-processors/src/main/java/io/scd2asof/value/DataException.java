package io.scd2asof.value;

import org.jspecify.annotations.Nullable;

/** Input or settings that no retry can put right. The message is for the user, and names the cause. */
public final class DataException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int LONGEST_QUOTE = 80;

    private final @Nullable String missingColumn;

    public DataException(String message) {
        this(message, null, null);
    }

    public DataException(String message, Throwable cause) {
        this(message, cause, null);
    }

    private DataException(String message, @Nullable Throwable cause, @Nullable String missingColumn) {
        super(message, cause);
        this.missingColumn = missingColumn;
    }

    public static DataException ofMissingColumn(String name, String message) {
        return new DataException(message, null, name);
    }

    /** The typed name that fitted no column, if that is the fault, so that a caller can say which property has it. */
    public @Nullable String missingColumn() {
        return missingColumn;
    }

    /** A user's text as messages show it: quoted, short and on one line. */
    public static String quote(@Nullable String text) {
        if (text == null) {
            return "null";
        }
        StringBuilder shown = new StringBuilder("'");
        text.codePoints().limit(LONGEST_QUOTE).forEach(c -> {
            int type = Character.getType(c);
            boolean unseen = type == Character.CONTROL
                    || type == Character.FORMAT
                    || type == Character.LINE_SEPARATOR
                    || type == Character.PARAGRAPH_SEPARATOR;
            shown.append(unseen ? "<U+%04X>".formatted(c) : Character.toString(c));
        });
        return shown + (text.codePointCount(0, text.length()) > LONGEST_QUOTE ? "...'" : "'");
    }
}
