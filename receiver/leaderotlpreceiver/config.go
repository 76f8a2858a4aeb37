package leaderotlpreceiver

import (
	"errors"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/receiver/otlpreceiver"
)

// Config is the receiver's configuration.
type Config struct {
	// Leader names a `rootspan_leader` extension. It is required.
	Leader component.ID `mapstructure:"leader"`
	// Protocols are those of the stock `otlp` receiver, with its `tls` and `auth`.
	Protocols otlpreceiver.Protocols `mapstructure:"protocols"`

	_ struct{} // so that fields can be added
}

// Validate reports a missing leader. The protocols check themselves.
func (c *Config) Validate() error {
	if c.Leader == (component.ID{}) {
		return errors.New("leader must name a rootspan_leader extension; with no election, use the otlp receiver")
	}
	return nil
}
