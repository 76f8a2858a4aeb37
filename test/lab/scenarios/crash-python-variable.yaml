story: A tidy-up removes a variable that the worker still reads at start.
healthy: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: invoicing}
  spec:
    selector: {matchLabels: {app: invoicing}}
    template:
      metadata: {labels: {app: invoicing}}
      spec:
        terminationGracePeriodSeconds: 2
        containers:
          - name: worker
            image: "registry.lab/python:3.11"
            command:
              - python3
              - -c
              - |
                import os, time
                print("INFO invoicing 4.2.0 starting")
                settings = {name: os.environ[name] for name in ("REGION", "TAX_TABLE")}
                print("INFO ready in", settings["REGION"])
                while True:
                    time.sleep(3600)
            env: [{name: REGION, value: eu-west}, {name: TAX_TABLE, value: vat-2026}]
fault: kubectl set env deployment/invoicing TAX_TABLE-
truth:
  - root: [Deployment/$NS/invoicing]
    class: [crashloop]
    cause: [bad_config]
    mentions: [TAX_TABLE]
repair: kubectl rollout undo deployment/invoicing
