package trafficconnector

import (
	"errors"
	"fmt"

	"go.opentelemetry.io/collector/component"

	"github.com/rootspan/rootspan/internal/model/redact"
)

// Config configures the rootspan_traffic connector.
type Config struct {
	// ClusterName is the cluster's name or UID, for a processor that judges several. The spans' own
	// `k8s.cluster.name` is not read.
	ClusterName string `mapstructure:"cluster_name"`
	// ClusterUID is the UID of `kube-system`. Behind Kafka, give this and `cluster_name` the same values as the
	// cluster's receiver has, since they choose the partition.
	ClusterUID string `mapstructure:"cluster_uid"`
	// Leader names a `rootspan_leader` extension. A standby then refuses input, so that the sender tries the
	// leader.
	Leader *component.ID `mapstructure:"leader"`
	// Redact lists regular expressions whose matches are hidden, besides what SECURITY.md#what-is-hidden lists.
	Redact []string `mapstructure:"redact"`
	// PairingMiB is the memory for spans that wait for the rest of their trace.
	PairingMiB int `mapstructure:"pairing_mib"`

	_ struct{} // Fields may be added, so literals must name them.
}

const maxPairingMiB = 1 << 16

func defaultConfig() *Config { return &Config{PairingMiB: 32} }

// Validate reports every setting that cannot work.
func (c *Config) Validate() error {
	var problems []error
	if c.PairingMiB < 1 || c.PairingMiB > maxPairingMiB {
		problems = append(problems, fmt.Errorf("pairing_mib (%d) must be from 1 to %d", c.PairingMiB, maxPairingMiB))
	}
	if _, err := redact.New(c.Redact); err != nil {
		problems = append(problems, fmt.Errorf("redact: %w", err))
	}
	return errors.Join(problems...)
}
