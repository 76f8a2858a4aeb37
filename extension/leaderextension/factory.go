package leaderextension

import (
	"context"
	"fmt"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension"

	"github.com/rootspan/rootspan/extension/leaderextension/internal/metadata"
)

// NewFactory returns the factory of the rootspan_leader extension.
func NewFactory() extension.Factory {
	return extension.NewFactory(metadata.Type, func() component.Config { return defaultConfig() }, create,
		metadata.ExtensionStability)
}

func create(_ context.Context, settings extension.Settings, config component.Config) (extension.Extension, error) {
	own, ok := config.(*Config)
	if !ok {
		return nil, fmt.Errorf("config is a %T, not a leader extension's", config)
	}
	return newElection(settings.TelemetrySettings, own)
}
