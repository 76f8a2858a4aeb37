story: A migration renames the column grams of products ahead of the release that knows the new name. Every query of the catalog fails.
fault: |
  sql 'ALTER TABLE products RENAME COLUMN grams TO weight_grams'
truth:
  root: [StatefulSet/shop/postgres, Deployment/shop/catalog]
  class: [stuck, timeout]
  cause: [version_mismatch, missing_reference, bad_config]
repair: |
  sql 'ALTER TABLE products RENAME COLUMN weight_grams TO grams'
