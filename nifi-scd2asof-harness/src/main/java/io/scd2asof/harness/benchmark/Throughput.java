package io.scd2asof.harness.benchmark;

/** How long a join took over so many rows, and the bytes that it read and wrote. */
record Throughput(double seconds, int rows, long bytes) {
    double rowsPerSecond() {
        return rows / seconds;
    }

    double megabytesPerSecond() {
        return bytes / 1e6 / seconds;
    }
}
