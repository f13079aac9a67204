package io.scd2asof.format;

import java.io.InputStream;
import java.util.Map;

/**
 * A FlowFile's or a file's content, which its owner closes.
 *
 * @param stream unbuffered, and able to {@link InputStream#reset} over any distance
 * @param size in bytes, so that a small FlowFile gets small buffers
 */
public record Content(InputStream stream, long size, Map<String, String> attributes) {}
