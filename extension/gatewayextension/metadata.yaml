type: rootspan_gateway
display_name: rootspan Gateway Extension
description: Connects agents to the gateway that leads, encrypted and authenticated.

status:
  disable_codecov_badge: true
  class: extension
  stability:
    alpha: [extension]

tests:
  config:
    lease: rootspan-leader
  skip_lifecycle: true
