story: The settings of orders name a database of its own, orders, before anybody has made it. PostgreSQL has only app.
fault: |
  edit configmap/orders-config '.data["orders.ini"] |= sub("dbname = app"; "dbname = orders")'
  kubectl rollout restart deployment/orders
truth:
  root: [Deployment/shop/orders, ConfigMap/shop/orders-config]
  class: [stuck, timeout]
  cause: [bad_config, missing_reference]
repair: |
  restore
  kubectl rollout restart deployment/orders
