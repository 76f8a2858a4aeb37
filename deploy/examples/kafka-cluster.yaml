# Runs in each cluster, and sends observations to a pool of gateways (kafka-gateway.yaml). It judges nothing.
#   CLUSTER_NAME=prod-eu KAFKA_BROKER=kafka:9092 bin/otelcol-rootspan --config deploy/examples/kafka-cluster.yaml
receivers:
  rootspan_cluster:
    cluster_name: ${env:CLUSTER_NAME}
    # A gateway that takes this cluster over judges it from the next full listing on.
    resend_interval: ${env:RESEND_INTERVAL:-2m}

exporters:
  kafka:
    brokers: ["${env:KAFKA_BROKER:-localhost:9092}"]
    logs:
      topic: rootspan-observations
    # The cluster's name and UID are all that differs between resources, so a cluster keeps to one partition.
    partition_logs_by_resource_attributes: true
    producer:
      compression: zstd
      required_acks: -1
    sending_queue:
      num_consumers: 1 # keeps the order
      sizer: bytes
      queue_size: 67108864
      batch: # splits what would not fit in a message
        flush_timeout: 100ms
        min_size: 500000
        max_size: 900000
    retry_on_failure:
      max_elapsed_time: 0s

service:
  pipelines:
    logs:
      receivers: [rootspan_cluster]
      exporters: [kafka]
