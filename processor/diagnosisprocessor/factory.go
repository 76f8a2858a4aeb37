package diagnosisprocessor

import (
	"context"
	"fmt"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/processor"

	"github.com/rootspan/rootspan/processor/diagnosisprocessor/internal/metadata"
)

// NewFactory returns the factory of the rootspan_diagnosis processor.
func NewFactory() processor.Factory {
	return processor.NewFactory(metadata.Type,
		func() component.Config { return defaultConfig() },
		processor.WithLogs(createLogs, metadata.LogsStability))
}

func createLogs(
	_ context.Context, settings processor.Settings, config component.Config, next consumer.Logs,
) (processor.Logs, error) {
	cfg, ok := config.(*Config)
	if !ok {
		return nil, fmt.Errorf("config is a %T, not a processor config", config)
	}
	return newProcessor(settings, cfg, next)
}
