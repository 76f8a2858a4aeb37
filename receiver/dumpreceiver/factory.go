package dumpreceiver

import (
	"context"
	"fmt"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/receiver"
	"go.opentelemetry.io/collector/receiver/receiverhelper"

	"github.com/rootspan/rootspan/receiver/dumpreceiver/internal/metadata"
)

// NewFactory returns the factory of the rootspan_dump receiver.
func NewFactory() receiver.Factory {
	return receiver.NewFactory(metadata.Type,
		func() component.Config { return &Config{} },
		receiver.WithLogs(createLogs, metadata.LogsStability))
}

func createLogs(
	_ context.Context, settings receiver.Settings, config component.Config, next consumer.Logs,
) (receiver.Logs, error) {
	cfg, ok := config.(*Config)
	if !ok {
		return nil, fmt.Errorf("config is a %T, not a dump receiver's", config)
	}
	report, err := receiverhelper.NewObsReport(receiverhelper.ObsReportSettings{
		ReceiverID: settings.ID, ReceiverCreateSettings: settings,
	})
	if err != nil {
		return nil, fmt.Errorf("set up own metrics: %w", err)
	}
	telemetry, err := metadata.NewTelemetryBuilder(settings.TelemetrySettings)
	if err != nil {
		return nil, fmt.Errorf("set up own metrics: %w", err)
	}
	return &dumpReceiver{config: cfg, settings: settings, next: next, report: report, telemetry: telemetry,
		stop: func() {}}, nil
}
