CREATE TABLE price_history (
    product_id text           NOT NULL,
    price      numeric(10, 2) NOT NULL,
    valid_from timestamptz    NOT NULL,
    valid_to   timestamptz,
    PRIMARY KEY (product_id, valid_from)
);
