package trafficconnector

import (
	"context"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/connector"
	"go.opentelemetry.io/collector/consumer"

	"github.com/rootspan/rootspan/connector/trafficconnector/internal/metadata"
)

// NewFactory returns the factory of the rootspan_traffic connector.
func NewFactory() connector.Factory {
	return connector.NewFactory(metadata.Type,
		func() component.Config { return defaultConfig() },
		connector.WithTracesToLogs(createTraces, metadata.TracesToLogsStability),
		connector.WithMetricsToLogs(createMetrics, metadata.MetricsToLogsStability))
}

func createTraces(
	_ context.Context, settings connector.Settings, config component.Config, next consumer.Logs,
) (connector.Traces, error) {
	base, err := newBase(settings, config, next)
	if err != nil {
		return nil, err
	}
	return newTracesConnector(base)
}

func createMetrics(
	_ context.Context, settings connector.Settings, config component.Config, next consumer.Logs,
) (connector.Metrics, error) {
	base, err := newBase(settings, config, next)
	if err != nil {
		return nil, err
	}
	return &metricsConnector{base: base}, nil
}
