package io.scd2asof.history;

import io.scd2asof.time.Stamps;
import io.scd2asof.value.Bytes;
import io.scd2asof.value.BytesPool;
import io.scd2asof.value.Cells;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A column's values, each under a code: text, or for a stamp type, eight bytes. */
record Dictionary(BytesPool pool, boolean holdsStamps) {
    /** The code of null, which is a placeholder in the pool. */
    static final int NULL = 0;

    static Dictionary empty(boolean holdsStamps) {
        BytesPool pool = new BytesPool();
        pool.append(new byte[0], 0, 0);
        return new Dictionary(pool, holdsStamps);
    }

    int size() {
        return pool.size();
    }

    void addTo(Cells cells, int code) {
        if (code == NULL) {
            cells.addNull();
        } else if (holdsStamps) {
            cells.addStamp(stamp(code));
        } else {
            cells.add(pool.array(), pool.start(code), pool.end(code));
        }
    }

    /** Two codes may stand for one value, in a column whose values seemed never to repeat. */
    boolean same(int code, int other) {
        return code == other
                || (code != NULL
                        && other != NULL
                        && pool.holds(code, pool.array(), pool.start(other), pool.end(other)));
    }

    @Nullable
    String text(int code) {
        if (code == NULL) {
            return null;
        }
        return holdsStamps
                ? Stamps.toText(stamp(code))
                : new String(pool.array(), pool.start(code), pool.end(code) - pool.start(code), StandardCharsets.UTF_8);
    }

    private long stamp(int code) {
        return Bytes.word(pool.array(), pool.start(code));
    }
}
