package io.scd2asof.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType;
import io.scd2asof.value.Selection;
import io.scd2asof.value.Values;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** One pass of a format over some content, with no history: what it reads, and what it writes with columns added. */
public final class Pass {
    public final Map<String, List<String>> values = new LinkedHashMap<>();
    public final Map<String, String> types = new LinkedHashMap<>();
    public final List<Integer> batches = new ArrayList<>();
    public Map<String, String> attributes;

    private final Format format;
    private final Selection selection;
    private final Map<Cells, IntFunction<String>> added = new LinkedHashMap<>();
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private IntPredicate kept;

    private Pass(Format format, Selection selection) {
        this.format = format;
        this.selection = selection;
    }

    public static Pass selecting(Format format, String... names) {
        return new Pass(format, new Selection(List.of(names), List.of(), false));
    }

    public static Pass selectingValues(Format format, String... names) {
        return new Pass(format, new Selection(List.of(), List.of(names), false));
    }

    public static Pass selectingAll(Format format, String... required) {
        return new Pass(format, new Selection(List.of(required), List.of(), true));
    }

    public Pass adding(String name, ColumnType type, IntFunction<String> valueOfRow) {
        added.put(new Cells(name, type), valueOfRow);
        return kept == null ? keeping(row -> true) : this;
    }

    public Pass adding(String name, ColumnType type, String value) {
        return adding(name, type, row -> value);
    }

    public Pass adding(String name, String value) {
        return adding(name, ColumnType.TEXT, value);
    }

    public Pass keeping(IntPredicate rows) {
        kept = rows;
        return this;
    }

    public Pass over(String content) {
        return over(content.getBytes(UTF_8));
    }

    public Pass over(byte[] content) {
        return over(new Content(new ByteArrayInputStream(content), content.length, Map.of()));
    }

    public Pass over(Content content) {
        try (RowReader reader = format.open(content, selection);
                RowWriter writer = kept == null ? null : reader.writer(out, List.copyOf(added.keySet()))) {
            int before = 0;
            for (int rows = reader.next(); rows > 0; before += rows, rows = reader.next()) {
                collect(reader, before, rows);
                if (writer != null) {
                    write(writer, before, rows);
                }
            }
            attributes = writer == null ? null : writer.finish();
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void collect(RowReader reader, int before, int rows) {
        batches.add(rows);
        for (Cells cells : reader.columns()) {
            List<String> column =
                    values.computeIfAbsent(cells.name(), name -> new ArrayList<>(Collections.nCopies(before, null)));
            IntStream.range(0, rows).forEach(row -> column.add(cells.text(row)));
            types.put(cells.name(), cells.type().toString());
        }
    }

    private void write(RowWriter writer, int before, int rows) throws IOException {
        added.forEach((cells, valueOfRow) -> {
            cells.clear();
            for (int row = 0; row < rows; row++) {
                String value = valueOfRow.apply(before + row);
                if (value == null || !cells.type().isStamp() || !Values.addTyped(cells, value, ZoneOffset.UTC)) {
                    cells.add(value);
                }
            }
        });
        int[] chosen =
                IntStream.range(0, rows).filter(row -> kept.test(before + row)).toArray();
        // The join may write a batch in parts.
        int half = chosen.length / 2;
        writer.write(chosen, half);
        writer.write(Arrays.copyOfRange(chosen, half, chosen.length), chosen.length - half);
    }

    /** The values of the one column that was selected. */
    public List<String> column() {
        return values.isEmpty() ? List.of() : values.values().iterator().next();
    }

    public byte[] bytes() {
        return out.toByteArray();
    }

    public String text() {
        return out.toString(UTF_8);
    }
}
