package gatewayextension

import (
	"errors"

	"go.opentelemetry.io/collector/component"
)

// Config is the extension's configuration. A gateway sets Leader and Agents, and an agent sets Lease.
type Config struct {
	// Kubeconfig is a file's path. Empty means kubectl's usual places, and then the pod's ServiceAccount.
	Kubeconfig string `mapstructure:"kubeconfig"`
	// Leader names the rootspan_leader extension, whose Lease then names this gateway's certificate while it leads.
	Leader *component.ID `mapstructure:"leader"`
	// Agents lists the Kubernetes users that may send to this gateway.
	Agents []string `mapstructure:"agents"`
	// Lease is the name of the gateways' Lease, in the agent's own namespace.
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
