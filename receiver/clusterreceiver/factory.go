package clusterreceiver

import (
	"context"
	"fmt"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/receiver"
	"go.opentelemetry.io/collector/receiver/receiverhelper"

	"github.com/rootspan/rootspan/internal/ingest/watch"
	"github.com/rootspan/rootspan/receiver/clusterreceiver/internal/metadata"
)

// NewFactory returns the factory of the rootspan_cluster receiver.
func NewFactory() receiver.Factory {
	return receiver.NewFactory(metadata.Type,
		func() component.Config { return defaultConfig() },
		receiver.WithLogs(createLogs, metadata.LogsStability))
}

func defaultConfig() *Config {
	return &Config{
		InProcess:         true,
		RequestsPerSecond: watch.DefaultRequestsPerSecond,
		Logs:              LogsConfig{Enabled: true, RequestsPerSecond: watch.DefaultLogRequestsPerSecond},
	}
}

func createLogs(
	_ context.Context, settings receiver.Settings, config component.Config, next consumer.Logs,
) (receiver.Logs, error) {
	own, ok := config.(*Config)
	if !ok {
		return nil, fmt.Errorf("config is a %T, not a cluster receiver's", config)
	}
	report, err := receiverhelper.NewObsReport(receiverhelper.ObsReportSettings{
		ReceiverID: settings.ID, ReceiverCreateSettings: settings,
	})
	if err != nil {
		return nil, err
	}
	telemetry, err := metadata.NewTelemetryBuilder(settings.TelemetrySettings)
	if err != nil {
		return nil, err
	}
	return &clusterReceiver{
		config:    own,
		settings:  settings,
		next:      next,
		report:    report,
		telemetry: telemetry,
		stop:      func() {},
	}, nil
}
