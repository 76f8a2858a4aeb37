type: rootspan_gateway
display_name: rootspan Gateway Extension
description: Takes an agent's exports past a standby to the gateway that leads.

status:
  disable_codecov_badge: true
  class: extension
  stability:
    alpha: [extension]
