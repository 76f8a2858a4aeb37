# Controllers whose objects stand for a cloud's resources. Crossplane has a file of its own.
version: 1
kinds:
  - id: cloud-resources
    # AWS Controllers for Kubernetes, Config Connector and Azure Service Operator.
    group: ['*.services.k8s.aws', '*cnrm.cloud.google.com', '*.azure.com']
    kind: '*'
    mirror: {desired: spec}
    updates: BeginCreateOrUpdate
    examples:
      - {state: healthy, object: {spec: {name: orders}, status: {conditions: [{type: ACK.ResourceSynced, status: 'True'}]}}}
