package diagnosisconnector

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/connector"
	"go.opentelemetry.io/collector/consumer"

	"github.com/rootspan/rootspan/connector/diagnosisconnector/internal/metadata"
	"github.com/rootspan/rootspan/internal/output/ledger"
)

// Config configures the rootspan_telemetry connector.
type Config struct {
	// StillOpenInterval is how often an open diagnosis gets a span that keeps it in recent searches.
	StillOpenInterval time.Duration `mapstructure:"still_open_interval"`
	// RepeatSpans sends each trace again now and then. Turn it off for a backend that shows or bills each copy of a
	// span.
	RepeatSpans bool `mapstructure:"repeat_spans"`
	// MetricsInterval is how often metrics are sent while nothing changes. A change is sent within a second.
	MetricsInterval time.Duration `mapstructure:"metrics_interval"`
	// MaxSeries is the most series of each metric. Further counts are summed under `_OTHER`, and the least urgent
	// onsets are left out.
	MaxSeries int `mapstructure:"max_series"`

	_ struct{} // Fields may be added, so literals must name them.
}

// Validate reports every setting that cannot work.
func (c *Config) Validate() error {
	var problems []error
	if c.StillOpenInterval < time.Minute {
		problems = append(problems, fmt.Errorf("still_open_interval (%s) must be at least 1m", c.StillOpenInterval))
	}
	if c.MetricsInterval < time.Second {
		problems = append(problems, fmt.Errorf("metrics_interval (%s) must be at least 1s", c.MetricsInterval))
	}
	if c.MaxSeries < 1 {
		problems = append(problems, fmt.Errorf("max_series (%d) must be at least 1", c.MaxSeries))
	}
	return errors.Join(problems...)
}

func defaultConfig() *Config {
	return &Config{
		StillOpenInterval: 30 * time.Minute, RepeatSpans: true, MetricsInterval: 30 * time.Second, MaxSeries: 500,
	}
}

// NewFactory returns the factory of the rootspan_telemetry connector.
func NewFactory() connector.Factory {
	return connector.NewFactory(metadata.Type,
		func() component.Config { return defaultConfig() },
		connector.WithLogsToTraces(createTraces, metadata.LogsToTracesStability),
		connector.WithLogsToMetrics(createMetrics, metadata.LogsToMetricsStability))
}

func createTraces(
	_ context.Context, settings connector.Settings, config component.Config, next consumer.Traces,
) (connector.Logs, error) {
	base, err := newBase(settings, config)
	if err != nil {
		return nil, err
	}
	return newTracesConnector(base, next)
}

func createMetrics(
	_ context.Context, settings connector.Settings, config component.Config, next consumer.Metrics,
) (connector.Logs, error) {
	base, err := newBase(settings, config)
	if err != nil {
		return nil, err
	}
	return newMetricsConnector(base, settings.Logger, next), nil
}

// base is what the connectors to both signals have.
type base struct {
	config *Config
	inbox  *ledger.Inbox
}

func newBase(settings connector.Settings, config component.Config) (base, error) {
	cfg, ok := config.(*Config)
	if !ok {
		return base{}, fmt.Errorf("config is a %T, not a connector config", config)
	}
	own, err := metadata.NewTelemetryBuilder(settings.TelemetrySettings)
	if err != nil {
		return base{}, fmt.Errorf("set up own metrics: %w", err)
	}
	return base{config: cfg, inbox: ledger.NewInbox(settings.Logger, own.RootspanTelemetrySkipped)}, nil
}

func (base) Capabilities() consumer.Capabilities { return consumer.Capabilities{} }
