story: The Service of cart selects tier=backend instead of app=cart. Five of its six endpoints are other services, which refuse port 7070.
fault: |
  edit service/cart '.spec.selector = {tier: "backend"}'
truth:
  root: [Service/shop/cart]
  class: [stuck, timeout]
  cause: [no_endpoints, connection_refused, wrong_endpoint]
repair: |
  restore
