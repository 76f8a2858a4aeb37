package alertmanagerexporter

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"time"

	"go.opentelemetry.io/collector/config/confighttp"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// Config configures the rootspan_alertmanager exporter.
type Config struct {
	// ClientConfig is Alertmanager's base URL, and is required. The Collector's other HTTP client settings, such as
	// `tls`, `headers` and `auth`, stand beside it.
	ClientConfig confighttp.ClientConfig `mapstructure:",squash"`
	// Replicas are more base URLs, for members of a cluster that have no name in common.
	Replicas []string `mapstructure:"replicas"`
	// MinSeverity is the least severity that raises an alert: `info`, `warning` or `critical`.
	MinSeverity string `mapstructure:"min_severity"`
	// TraceURL is the link to a trace, with `{trace_id}` in it.
	TraceURL string `mapstructure:"trace_url"`
	// Labels are added to every alert.
	Labels map[string]string `mapstructure:"labels"`
	// ResendInterval is how often the alerts are posted again. A change is posted at once.
	ResendInterval time.Duration `mapstructure:"resend_interval"`
	// KeepAlive is how long an alert outlives the last record of its diagnosis. A shorter restart goes unnoticed.
	KeepAlive time.Duration `mapstructure:"keep_alive"`

	_ struct{} // Fields may be added, so literals must name them.
}

func defaultConfig() *Config {
	client := confighttp.NewDefaultClientConfig()
	client.Timeout = 10 * time.Second
	return &Config{
		ClientConfig: client, MinSeverity: string(diagnosis.Warning),
		ResendInterval: time.Minute, KeepAlive: 15 * time.Minute,
	}
}

var labelName = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_]*$`)

// Validate reports every setting that cannot work.
func (c *Config) Validate() error {
	var problems []error
	fail := func(format string, args ...any) { problems = append(problems, fmt.Errorf(format, args...)) }
	// No message quotes a URL, which may hold a password.
	if !isWebURL(c.ClientConfig.Endpoint) {
		fail("endpoint must be Alertmanager's base URL, such as http://alertmanager:9093")
	}
	for i, replica := range c.Replicas {
		if !isWebURL(replica) {
			fail("replicas[%d] must be a base URL, such as http://alertmanager-1:9093", i)
		}
	}
	if err := diagnosis.TraceURL(c.TraceURL).Check(); err != nil {
		fail("%w", err)
	}
	severities := []diagnosis.Severity{diagnosis.Info, diagnosis.Warning, diagnosis.Critical}
	if !slices.Contains(severities, diagnosis.Severity(c.MinSeverity)) {
		fail("min_severity (%q) must be info, warning or critical", c.MinSeverity)
	}
	if c.ResendInterval < time.Second {
		fail("resend_interval (%s) must be at least 1s", c.ResendInterval)
	}
	if c.KeepAlive < 2*c.ResendInterval {
		fail("keep_alive (%s) must be at least twice resend_interval (%s); raise the one or lower the other",
			c.KeepAlive, c.ResendInterval)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Labels)) {
		if _, taken := labelsOf(&diagnosis.Diagnosis{})[name]; taken || !labelName.MatchString(name) {
			fail("labels: %q is not a label name, or is one that every alert has; choose another", name)
		}
	}
	return errors.Join(problems...)
}

func isWebURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}
