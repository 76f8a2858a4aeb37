story: The Service of cart is moved to the recommended label app.kubernetes.io/name. Its pods still have only app.
fault: |
  edit service/cart '.spec.selector = {"app.kubernetes.io/name": "cart"}'
truth:
  root: [Service/shop/cart]
  class: [stuck, timeout]
  cause: [no_endpoints]
repair: |
  restore
