package reportexporter

import (
	"context"
	"errors"
	"fmt"
	"os"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/config/confighttp"
	"go.opentelemetry.io/collector/config/configoptional"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/exporter"
	"go.opentelemetry.io/collector/exporter/exporterhelper"

	"github.com/rootspan/rootspan/exporter/reportexporter/internal/metadata"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// What is written to standard output.
const (
	formatText = "text"
	formatJSON = "json"
	formatNone = "none"
)

// Config configures the rootspan_report exporter.
type Config struct {
	// Format is what goes to standard output: `text`, `json` for one revision a line, or `none`.
	Format string `mapstructure:"format"`
	// Page serves the page at `/`, the report at `/report.json` and the changes at `/changes.json?since=1h`. It
	// takes the Collector's HTTP server settings, such as `endpoint`, `tls` and `auth`.
	Page configoptional.Optional[confighttp.ServerConfig] `mapstructure:"page"`
	// PageFile is a file that is kept up to date with the page.
	PageFile string `mapstructure:"page_file"`
	// TraceURL is the link to an example trace, with `{trace_id}` in it.
	TraceURL string `mapstructure:"trace_url"`
	// Storage names a storage extension, in which the page's week outlives the process.
	Storage *component.ID `mapstructure:"storage"`
	// Leader names a `rootspan_leader` extension. In place of `storage`, the week then passes from leader to
	// leader, and a standby shows it too.
	Leader *component.ID `mapstructure:"leader"`

	_ struct{} // Fields may be added, so literals must name them.
}

// Validate reports a setting that cannot work.
func (c *Config) Validate() error {
	if c.Format != formatText && c.Format != formatJSON && c.Format != formatNone {
		return fmt.Errorf("format (%q) must be text, json or none", c.Format)
	}
	if c.Format == formatNone && !c.hasPage() {
		return fmt.Errorf("format is %s, so nothing would be shown; set page or page_file", formatNone)
	}
	if c.Page.HasValue() && c.Page.Get().NetAddr.Endpoint == "" {
		return fmt.Errorf("page::endpoint is empty; leave it out for %s", defaultEndpoint)
	}
	if c.Storage != nil && c.Leader != nil {
		return errors.New("storage and leader both name a place for the page's history; " +
			"with several replicas keep leader, and with one keep storage")
	}
	return diagnosis.TraceURL(c.TraceURL).Check()
}

func (c *Config) hasPage() bool { return c.Page.HasValue() || c.PageFile != "" }

const defaultEndpoint = "localhost:7668"

func defaultConfig() *Config {
	server := confighttp.NewDefaultServerConfig()
	server.NetAddr.Endpoint = defaultEndpoint
	return &Config{Format: formatText, Page: configoptional.Default(server)}
}

// NewFactory returns the factory of the rootspan_report exporter.
func NewFactory() exporter.Factory {
	return exporter.NewFactory(metadata.Type,
		func() component.Config { return defaultConfig() },
		exporter.WithLogs(createLogs, metadata.LogsStability))
}

func createLogs(ctx context.Context, settings exporter.Settings, config component.Config) (exporter.Logs, error) {
	cfg, ok := config.(*Config)
	if !ok {
		return nil, fmt.Errorf("config is a %T, not a report config", config)
	}
	e, err := newExporter(settings.TelemetrySettings, cfg, os.Stdout)
	if err != nil {
		return nil, err
	}
	e.id = settings.ID
	return exporterhelper.NewLogs(ctx, settings, cfg, e.consume,
		exporterhelper.WithCapabilities(consumer.Capabilities{}),
		exporterhelper.WithStart(e.start),
		exporterhelper.WithShutdown(e.shutdown))
}
