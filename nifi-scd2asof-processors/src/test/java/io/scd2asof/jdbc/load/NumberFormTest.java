package io.scd2asof.jdbc.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.scd2asof.jdbc.Dialect;
import io.scd2asof.jdbc.SqlColumn;
import io.scd2asof.value.Cells;
import io.scd2asof.value.ColumnType;
import java.sql.Types;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NumberFormTest {
    private static final String CHARACTERS = "00001257999999..-e ";

    @ParameterizedTest
    @CsvSource({
        "INT, tinyint, 0, 0",
        "INT, smallint unsigned, 0, 0",
        "LONG, bigint, 0, 0",
        "DECIMAL, numeric, 4, 0",
        "DECIMAL, numeric, 4, 2",
        "DECIMAL, numeric, 2, 2",
        "DECIMAL, numeric, 38, 3"
    })
    void aPlainNumberIsItsOwnStoredForm(ColumnType.Kind kind, String name, int precision, int scale) {
        SqlColumn sql = new SqlColumn("n", new ColumnType(kind, precision, scale), Types.OTHER, name, precision, scale);
        NumberForm form = new NumberForm(new TargetColumn(sql, name, true, false, false, false), Dialect.MARIADB);
        Random random = new Random(5);
        Cells cells = new Cells("n", ColumnType.TEXT);
        int plain = 0;
        for (int row = 0; row < 100_000; row++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(row % 2 == 0 ? 7 : 22), 0, CHARACTERS.length())
                    .forEach(at -> text.append(CHARACTERS.charAt(at)));
            cells.add(text.toString());
            if (form.isPlain(cells, row)) {
                assertThat(form.stored(text.toString())).isEqualTo(text.toString());
                plain++;
            }
        }
        assertThat(plain).isGreaterThan(50);
    }
}
