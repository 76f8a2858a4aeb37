//go:generate mdatagen metadata.yaml

// Package gatewayextension is a gRPC middleware that takes an agent's exports
// past a standby to the gateway that leads.
package gatewayextension

import (
	"context"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension"

	"github.com/rootspan/rootspan/extension/gatewayextension/internal/metadata"
)

// Config is the extension's configuration, which has no keys.
type Config struct {
	_ struct{} // so that fields can be added
}

// NewFactory returns the factory of the rootspan_gateway extension.
func NewFactory() extension.Factory {
	return extension.NewFactory(metadata.Type, func() component.Config { return &Config{} }, create, metadata.ExtensionStability)
}

func create(context.Context, extension.Settings, component.Config) (extension.Extension, error) {
	return &middleware{}, nil
}
