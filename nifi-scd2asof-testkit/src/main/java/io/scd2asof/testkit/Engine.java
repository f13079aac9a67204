package io.scd2asof.testkit;

/** The databases that the bundle is tested on. */
public enum Engine {
    POSTGRESQL,
    MARIADB,
    H2
}
