story: A release of payments binds to 127.0.0.1 and drops its readiness probe. It is Ready, and refuses every caller.
fault: |
  edit deployment/payments 'container.args[0] = "--bind=127.0.0.1" | del(container.readinessProbe)'
truth:
  root: [Deployment/shop/payments]
  class: [stuck, timeout]
  cause: [connection_refused, bad_config]
repair: restore
