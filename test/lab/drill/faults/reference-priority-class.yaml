story: A release of cart names the PriorityClass business-critical, which exists only in production.
fault: |
  edit deployment/cart 'pod.priorityClassName = "business-critical"'
truth:
  root: [Deployment/shop/cart]
  class: [stuck]
  cause: [missing_reference]
repair: |
  restore
  kubectl delete priorityclass business-critical --ignore-not-found
