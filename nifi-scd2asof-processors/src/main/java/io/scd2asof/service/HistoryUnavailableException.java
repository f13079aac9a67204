package io.scd2asof.service;

/** The history cannot be read now. It is no fault of the facts, so they wait. */
public final class HistoryUnavailableException extends Exception {
    private static final long serialVersionUID = 1L;

    HistoryUnavailableException(String message) {
        super(message);
    }

    /** Keeps the cause's words but not the cause, whose own message may hold a URL with a password. */
    static HistoryUnavailableException because(Throwable cause) {
        return new HistoryUnavailableException(Failures.describe(cause));
    }
}
