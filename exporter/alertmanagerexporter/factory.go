package alertmanagerexporter

import (
	"context"
	"fmt"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/exporter"
	"go.opentelemetry.io/collector/exporter/exporterhelper"

	"github.com/rootspan/rootspan/exporter/alertmanagerexporter/internal/metadata"
)

// NewFactory returns the factory of the rootspan_alertmanager exporter.
func NewFactory() exporter.Factory {
	return exporter.NewFactory(metadata.Type,
		func() component.Config { return defaultConfig() },
		exporter.WithLogs(createLogs, metadata.LogsStability))
}

func createLogs(ctx context.Context, settings exporter.Settings, config component.Config) (exporter.Logs, error) {
	cfg, ok := config.(*Config)
	if !ok {
		return nil, fmt.Errorf("config is a %T, not an Alertmanager config", config)
	}
	e, err := newExporter(settings.TelemetrySettings, cfg)
	if err != nil {
		return nil, err
	}
	return exporterhelper.NewLogs(ctx, settings, cfg, e.consume,
		exporterhelper.WithCapabilities(consumer.Capabilities{}),
		exporterhelper.WithStart(e.start),
		exporterhelper.WithShutdown(e.shutdown))
}
