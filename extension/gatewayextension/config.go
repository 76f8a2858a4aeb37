package gatewayextension

import (
	"errors"

	"go.opentelemetry.io/collector/component"
)

// Config is the extension's configuration. A gateway sets Leader and Agents, and an agent sets Lease.
type Config struct {
	// Kubeconfig is the path of a kubeconfig. Without it, kubectl's usual places are tried, and then the pod's
	// ServiceAccount. An agent must log in with a token.
	Kubeconfig string `mapstructure:"kubeconfig"`
	// Leader names a gateway's `rootspan_leader` extension.
	Leader *component.ID `mapstructure:"leader"`
	// Agents lists the Kubernetes users that may send to a gateway.
	Agents []string `mapstructure:"agents"`
	// Lease tells an agent the name of the gateways' Lease, in its own namespace. The agent needs `get` on it.
	Lease string `mapstructure:"lease"`

	_ struct{} // so that fields can be added
}

// Validate reports what cannot work.
func (c *Config) Validate() error {
	if gateway := c.Leader != nil && len(c.Agents) > 0; gateway == (c.Lease != "") {
		return errors.New("set leader and agents on a gateway, or lease on an agent")
	}
	return nil
}
