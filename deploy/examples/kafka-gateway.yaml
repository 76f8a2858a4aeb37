# One of a pool of gateways, which share out the clusters that send through Kafka (kafka-cluster.yaml).
#   GATEWAY_NAME=gateway-0 KAFKA_BROKER=kafka:9092 OTLP_ENDPOINT=http://collector:4318 \
#     bin/otelcol-rootspan --config deploy/examples/kafka-gateway.yaml
extensions:
  file_storage: # A restarted gateway does not hear again what it said before.
    directory: ${env:STATE_DIRECTORY:-rootspan-state}
    create_directory: true

receivers:
  kafka:
    brokers: ["${env:KAFKA_BROKER:-localhost:9092}"]
    group_id: rootspan-gateways
    logs:
      topics: [rootspan-observations]
  kafka/pool: # Each gateway hears what all have said, and so can go on with a cluster that moves to it.
    brokers: ["${env:KAFKA_BROKER:-localhost:9092}"]
    group_id: rootspan-pool-${env:GATEWAY_NAME:-${env:HOSTNAME}}
    initial_offset: earliest
    logs:
      topics: [rootspan-diagnoses]

processors:
  rootspan_diagnosis:
    pool: rootspan-gateways
    storage: file_storage

connectors:
  rootspan_telemetry:

exporters:
  otlp_http:
    endpoint: ${env:OTLP_ENDPOINT:-http://localhost:4318}
  prometheus: # scraped, so that each gateway has series of its own
    endpoint: ${env:METRICS_ADDRESS:-localhost:8889}
  kafka/pool:
    brokers: ["${env:KAFKA_BROKER:-localhost:9092}"]
    logs:
      topic: rootspan-diagnoses
    partition_logs_by_resource_attributes: true
    sending_queue:
      num_consumers: 1

service:
  extensions: [file_storage]
  pipelines:
    logs:
      receivers: [kafka, kafka/pool]
      processors: [rootspan_diagnosis]
      exporters: [rootspan_telemetry, otlp_http, kafka/pool]
    traces:
      receivers: [rootspan_telemetry]
      exporters: [otlp_http]
    metrics:
      receivers: [rootspan_telemetry]
      exporters: [prometheus]
