package dumpreceiver

import (
	"errors"
	"fmt"
	"time"

	"github.com/rootspan/rootspan/internal/model/redact"
)

// Config configures the rootspan_dump receiver.
type Config struct {
	// Paths are the files, folders and archives of one input, and are required. `-` is standard input.
	Paths []string `mapstructure:"paths"`
	// Now is the moment of the dump, in RFC 3339. Without it, that is the input's latest time.
	Now time.Time `mapstructure:"now"`
	// ClusterName names the cluster in diagnoses.
	ClusterName string `mapstructure:"cluster_name"`
	// Redact lists regular expressions whose matches are hidden, besides what SECURITY.md#what-is-hidden lists.
	Redact []string `mapstructure:"redact"`

	_ struct{} // Fields may be added, so literals must name them.
}

// Validate reports every setting that cannot work.
func (c *Config) Validate() error {
	var problems []error
	if len(c.Paths) == 0 {
		problems = append(problems, errors.New("paths is empty; name a file, a folder or an archive"))
	}
	for i, path := range c.Paths {
		if path == "" {
			problems = append(problems, fmt.Errorf("paths[%d] is empty; name a file, a folder or an archive", i))
		}
	}
	if _, err := redact.New(c.Redact); err != nil {
		problems = append(problems, fmt.Errorf("redact: %w", err))
	}
	return errors.Join(problems...)
}
