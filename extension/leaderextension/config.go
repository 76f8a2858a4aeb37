package leaderextension

import (
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"
)

// minLeaseDuration leaves a request the time to be answered.
const minLeaseDuration = 3 * time.Second

// Config is the extension's configuration.
type Config struct {
	// Kubeconfig is the path of a kubeconfig. Without it, kubectl's usual places are tried, and then the pod's
	// ServiceAccount.
	Kubeconfig string `mapstructure:"kubeconfig"`
	// Context replaces the kubeconfig's current context.
	Context string `mapstructure:"context"`
	// Namespace is where those objects are. Without it, that is the context's namespace, or the pod's.
	Namespace string `mapstructure:"namespace"`
	// Name is the name of the Lease and of the ConfigMap. The page's adds `-history`.
	Name string `mapstructure:"name"`
	// Identity must differ between the candidates, and without a value is the host's name and the process's id. Use
	// the pod's name, so that a restarted container does not wait for its own Lease.
	Identity string `mapstructure:"identity"`
	// LeaseDuration is how long a standby watches an unrenewed lease before it takes over.
	LeaseDuration time.Duration `mapstructure:"lease_duration"`

	_ struct{} // so that fields can be added
}

func defaultConfig() *Config {
	return &Config{Name: "rootspan-leader", LeaseDuration: 15 * time.Second}
}

// Validate reports every key that cannot work.
func (c *Config) Validate() error {
	var errs []error
	if len(validation.IsDNS1123Subdomain(c.Name)) > 0 {
		errs = append(errs, fmt.Errorf("name (%q) cannot name a Lease; use lower-case letters, digits and dashes",
			c.Name))
	}
	if c.Namespace != "" && len(validation.IsDNS1123Label(c.Namespace)) > 0 {
		errs = append(errs, fmt.Errorf("namespace (%q) is not a namespace's name; leave it out for the pod's own",
			c.Namespace))
	}
	if c.LeaseDuration < minLeaseDuration {
		errs = append(errs, fmt.Errorf("lease_duration (%s) must be at least %s; give it a unit, as in 15s",
			c.LeaseDuration, minLeaseDuration))
	}
	return errors.Join(errs...)
}
