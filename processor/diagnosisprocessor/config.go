package diagnosisprocessor

import (
	"errors"
	"fmt"
	"time"

	"go.opentelemetry.io/collector/component"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/model/redact"
)

// Config configures the rootspan_diagnosis processor.
type Config struct {
	// ResolveAfter is the quiet period before a diagnosis resolves.
	ResolveAfter time.Duration `mapstructure:"resolve_after"`
	// Hold is how long a likely symptom waits for its root.
	Hold time.Duration `mapstructure:"hold"`
	// ResendInterval is how often open diagnoses, gaps and the heartbeat are sent again. Each holds for three
	// intervals.
	ResendInterval time.Duration `mapstructure:"resend_interval"`
	// RuleFiles lists files and folders of rules, as docs/rules.md describes them.
	RuleFiles []string `mapstructure:"rule_files"`
	// Mutes are the diagnoses to silence. A mute fits where the root fits every field that it sets, and `*` stands
	// for any text.
	Mutes []Mute `mapstructure:"mutes"`
	// Labels lists the keys of the labels that a diagnosis takes from its root, its owners or its namespace.
	Labels []string `mapstructure:"labels"`
	// SendChanges emits a record for each change to an object. The page's list of changes and the dashboard's marks
	// need it.
	SendChanges bool `mapstructure:"send_changes"`
	// KeepObservations passes the incoming records on, beside the diagnoses. Those of other receivers go on as they
	// came, with no redaction.
	KeepObservations bool `mapstructure:"keep_observations"`
	// Redact lists regular expressions whose matches are hidden in observations, except in objects' names. Set it
	// in the receiver instead where you can, so that it applies before anything leaves.
	Redact []string `mapstructure:"redact"`
	// MaxClusters is the most engines. Observations of further clusters are refused.
	MaxClusters int `mapstructure:"max_clusters"`
	// ForgetAfter is how long a live cluster may be silent before its engine is let go.
	ForgetAfter time.Duration `mapstructure:"forget_after"`
	// Storage names a storage extension, such as `file_storage`, in which the state outlives the process.
	Storage *component.ID `mapstructure:"storage"`
	// Leader names a `rootspan_leader` extension. Open diagnoses then pass to the next leader, and a standby
	// refuses its input.
	Leader *component.ID `mapstructure:"leader"`
	// Pool is a name that gateways share where they divide the clusters among them. They take over open diagnoses
	// from each other's records. Use it with `storage`, and without `keep_observations`.
	Pool string `mapstructure:"pool"`
	// Scope is part of each id. Agents that each judge one node set it to the node's name.
	Scope string `mapstructure:"scope"`

	_ struct{} // Fields may be added, so literals must name them.
}

// Mute silences the diagnoses whose root fits every field that is set. In
// Namespace, Kind, Name and Cause, * stands for any text.
type Mute struct {
	// Namespace is the root's namespace.
	Namespace string `mapstructure:"namespace"`
	// Kind is the root's kind.
	Kind string `mapstructure:"kind"`
	// Name is the root's name.
	Name string `mapstructure:"name"`
	// Cause is a cause of docs/causes.md.
	Cause string `mapstructure:"cause"`
	// Labels are labels that the root must have.
	Labels map[string]string `mapstructure:"labels"`
	// Until is when the mute ends, in RFC 3339. Without it, it never does.
	Until time.Time `mapstructure:"until"`

	_ struct{}
}

func defaultConfig() *Config {
	return &Config{
		ResolveAfter:   2 * time.Minute,
		Hold:           20 * time.Second,
		ResendInterval: time.Minute,
		SendChanges:    true,
		MaxClusters:    256,
		ForgetAfter:    6 * time.Hour,
	}
}

// Validate reports every setting that cannot work.
func (c *Config) Validate() error {
	problems := []error{
		atLeast("resolve_after", c.ResolveAfter, time.Millisecond),
		atLeast("hold", c.Hold, time.Millisecond),
		atLeast("resend_interval", c.ResendInterval, time.Second),
		atLeast("forget_after", c.ForgetAfter, time.Minute),
	}
	if c.MaxClusters < 1 {
		problems = append(problems, fmt.Errorf("max_clusters (%d) must be at least 1", c.MaxClusters))
	}
	if c.Pool != "" && c.KeepObservations {
		problems = append(problems,
			errors.New("with pool, keep_observations would send the observations round the pool without end; "+
				"export them from a pipeline of their own"))
	}
	if _, err := redact.New(c.Redact); err != nil {
		problems = append(problems, fmt.Errorf("redact: %w", err))
	}
	for _, key := range c.Labels {
		if len(validation.IsQualifiedName(key)) > 0 {
			problems = append(problems,
				fmt.Errorf("labels: %q is not the key of a label; write it like tier or app.kubernetes.io/part-of",
					key))
		}
	}
	for i, m := range c.Mutes {
		if m.Namespace+m.Kind+m.Name+m.Cause == "" && len(m.Labels) == 0 {
			problems = append(problems, fmt.Errorf(
				"mutes[%d] would silence everything; set namespace, kind, name, cause or labels "+
					`(or name: "*" if that is meant)`, i))
		}
	}
	return errors.Join(problems...)
}

func atLeast(key string, value, least time.Duration) error {
	if value < least {
		return fmt.Errorf("%s (%s) must be at least %s; give it a unit, as in 30s", key, value, least)
	}
	return nil
}

func (c *Config) engineConfig(cluster string) engine.Config {
	config := engine.Config{
		Cluster: cluster, Scope: c.Scope, ResolveAfter: c.ResolveAfter, Hold: c.Hold, Labels: c.Labels,
	}
	config.Slice = engine.LiveSlice
	for _, m := range c.Mutes {
		config.Mutes = append(config.Mutes, engine.Mute{
			Namespace: m.Namespace, Kind: m.Kind, Name: m.Name, Cause: m.Cause, Labels: m.Labels, Until: m.Until,
		})
	}
	return config
}
