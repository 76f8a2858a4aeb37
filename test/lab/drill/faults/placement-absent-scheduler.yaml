story: A release of cart asks for the scheduler bin-packer, which runs only in another cluster. Nothing places its pod, and the default scheduler is well.
fault: |
  edit deployment/cart 'pod.schedulerName = "bin-packer"'
truth:
  root: [Deployment/shop/cart]
  class: [stuck, timeout]
  cause: [no_controller, missing_reference, placement_constraints]
repair: |
  restore
