story: A release of Redis takes production's rule that a write needs one replica. There is none, so it refuses every write of cart.
fault: |
  edit deployment/redis 'container.args += ["--min-replicas-to-write", "1"]'
truth:
  root: [Deployment/shop/redis]
  class: [stuck, timeout]
  cause: [bad_config, permission_denied, forbidden]
repair: |
  restore
