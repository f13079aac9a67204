package io.scd2asof.format.csv;

import io.scd2asof.format.RowWriter;
import io.scd2asof.time.Stamps;
import io.scd2asof.value.Bytes;
import io.scd2asof.value.Cells;
import io.scd2asof.value.Names;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** Copies each row's bytes, and puts the added fields before its line end. */
final class CsvWriter implements RowWriter {
    private static final int FLUSH_AT = 128 << 10;

    private final CsvReader reader;
    private final CsvScanner scanner;
    private final byte separator;
    private final int titleLines;
    private final Cells[] added;
    private final boolean[] plain;
    private final OutputStream out;
    private final Bytes buffer = new Bytes(256);

    CsvWriter(CsvReader reader, CsvScanner scanner, CsvHeader header, List<Cells> added, OutputStream out) {
        this.reader = reader;
        this.scanner = scanner;
        this.separator = header.separator();
        this.titleLines = header.titleLines();
        this.added = added.toArray(Cells[]::new);
        this.plain = new boolean[added.size()];
        this.out = out;
        if (!header.names().isEmpty()) {
            writeHeader(header);
        }
    }

    private void writeHeader(CsvHeader header) {
        List<String> taken = header.names().stream().map(Names::loose).toList();
        buffer.append(scanner.window(), 0, header.bomLength());
        buffer.append(scanner.window(), header.start(), header.end());
        for (Cells column : added) {
            if (taken.contains(Names.loose(column.name()))) {
                throw RowWriter.collision(column.name());
            }
            buffer.append(separator);
            appendText(column.name());
        }
        buffer.append(scanner.window(), header.end(), header.next());
    }

    @Override
    public void write(int[] rows, int count) throws IOException {
        for (int i = 0; i < added.length; i++) {
            plain[i] = !added[i].hasStamps() && !needsQuotes(added[i].array(), 0, added[i].start(added[i].size()));
        }
        byte[] text = scanner.window();
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            int end = reader.rowEnd(row);
            buffer.append(text, reader.rowStart(row), end);
            for (int column = 0; column < added.length; column++) {
                buffer.append(separator);
                appendField(added[column], row, plain[column]);
            }
            if (end < scanner.limit()) {
                buffer.append(text[end]);
                if (text[end] == '\r' && text[end + 1] == '\n') {
                    buffer.append('\n');
                }
            }
            if (buffer.size() >= FLUSH_AT) {
                buffer.drainTo(out);
            }
        }
    }

    private void appendField(Cells cells, int row, boolean isPlain) {
        int from = cells.start(row);
        int to = cells.end(row);
        if (isPlain) {
            buffer.append(cells.array(), from, to);
        } else if (cells.isStamp(row)) {
            appendText(Stamps.toText(cells.stamp(row)));
        } else {
            appendText(cells.array(), from, to);
        }
    }

    private void appendText(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        appendText(bytes, 0, bytes.length);
    }

    private void appendText(byte[] text, int from, int to) {
        if (!needsQuotes(text, from, to)) {
            buffer.append(text, from, to);
            return;
        }
        buffer.append('"');
        for (int at = from; at < to; at++) {
            if (text[at] == '"') {
                // The quote ends this piece and starts the next, which doubles it.
                buffer.append(text, from, at + 1);
                from = at;
            }
        }
        buffer.append(text, from, to);
        buffer.append('"');
    }

    private boolean needsQuotes(byte[] text, int from, int to) {
        long found = 0;
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            long word = Bytes.word(text, at);
            found |= Bytes.matches(word, separator)
                    | Bytes.matches(word, '"')
                    | Bytes.matches(word, '\n')
                    | Bytes.matches(word, '\r');
        }
        for (; at < to; at++) {
            found |= text[at] == separator || text[at] == '"' || text[at] == '\n' || text[at] == '\r' ? 1 : 0;
        }
        return found != 0;
    }

    @Override
    public Map<String, String> finish() throws IOException {
        buffer.drainTo(out);
        out.close();
        return Map.of("mime.type", "text/csv", "scd2.title.lines", Integer.toString(titleLines));
    }
}
