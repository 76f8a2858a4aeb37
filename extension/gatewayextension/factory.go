package gatewayextension

import (
	"context"
	"fmt"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension"

	"github.com/rootspan/rootspan/extension/gatewayextension/internal/metadata"
)

// NewFactory returns the factory of the rootspan_gateway extension.
func NewFactory() extension.Factory {
	return extension.NewFactory(metadata.Type, func() component.Config { return &Config{} }, create,
		metadata.ExtensionStability)
}

func create(_ context.Context, settings extension.Settings, config component.Config) (extension.Extension, error) {
	own, ok := config.(*Config)
	if !ok {
		return nil, fmt.Errorf("config is a %T, not a gateway extension's", config)
	}
	if own.Leader != nil {
		return &gateway{config: own, logger: settings.Logger}, nil
	}
	return &agent{config: own}, nil
}
