package cli

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/connector"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/exporter"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/processor"
	nometrics "go.opentelemetry.io/otel/metric/noop"
	notraces "go.opentelemetry.io/otel/trace/noop"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/rootspan/rootspan/connector/diagnosisconnector"
	"github.com/rootspan/rootspan/exporter/reportexporter"
	"github.com/rootspan/rootspan/internal/model/redact"
	"github.com/rootspan/rootspan/processor/diagnosisprocessor"
)

// repeatWarningsAfter keeps a backend that is down from filling the terminal.
const repeatWarningsAfter = 5 * time.Minute

// pipeline runs the collector's own components without its service, which
// would add a config loader, signal handling and a metrics server to a command
// that wants none. It is built from the exporters backwards.
type pipeline struct {
	telemetry component.TelemetrySettings
	build     component.BuildInfo
	started   []component.Component
	// outputs take the processor's records.
	outputs []consumer.Logs
}

func newPipeline(stderr io.Writer, redactor *redact.Redactor) *pipeline {
	encoder := zapcore.NewConsoleEncoder(zapcore.EncoderConfig{MessageKey: "message"})
	// Info is where an exporter says that it is retrying.
	core := zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(redactedWriter{stderr, redactor})), zap.InfoLevel)
	return &pipeline{
		build: component.BuildInfo{Command: "rootspan", Description: "rootspan", Version: version()},
		telemetry: component.TelemetrySettings{
			Logger:         zap.New(zapcore.NewSamplerWithOptions(core, repeatWarningsAfter, 1, 0)),
			TracerProvider: notraces.NewTracerProvider(),
			MeterProvider:  nometrics.NewMeterProvider(),
			Resource:       pcommon.NewResource(),
		},
	}
}

// redactedWriter masks what is written to it, which must come in whole lines.
type redactedWriter struct {
	w        io.Writer
	redactor *redact.Redactor
}

func (r redactedWriter) Write(line []byte) (int, error) {
	_, err := io.WriteString(r.w, r.redactor.Text(string(line)))
	return len(line), err
}

// GetExtensions makes a pipeline its components' host.
func (*pipeline) GetExtensions() map[component.ID]component.Component { return nil }

// start makes a component from the factory's defaults and keys, and starts it.
func start[C component.Component](ctx context.Context, p *pipeline, factory component.Factory, keys map[string]any,
	create func(component.ID, component.Config) (C, error),
) (created C, err error) {
	config := factory.CreateDefaultConfig()
	if err := errors.Join(confmap.NewFromStringMap(keys).Unmarshal(config), confmap.Validate(config)); err != nil {
		return created, err
	}
	if created, err = create(component.NewID(factory.Type()), config); err != nil {
		return created, err
	}
	p.started = append(p.started, created)
	return created, created.Start(ctx, p)
}

func (p *pipeline) shutdown(ctx context.Context) (err error) {
	for _, c := range slices.Backward(p.started) {
		err = errors.Join(err, c.Shutdown(ctx))
	}
	return err
}

func (p *pipeline) exporterSettings(id component.ID) exporter.Settings {
	return exporter.Settings{ID: id, TelemetrySettings: p.telemetry, BuildInfo: p.build}
}

func (p *pipeline) addReport(ctx context.Context, format string) error {
	return p.addLogs(ctx, reportexporter.NewFactory(), map[string]any{"format": format})
}

func (p *pipeline) addLogs(ctx context.Context, factory exporter.Factory, keys map[string]any) error {
	logs, err := start(ctx, p, factory, keys, func(id component.ID, config component.Config) (exporter.Logs, error) {
		return factory.CreateLogs(ctx, p.exporterSettings(id), config)
	})
	p.outputs = append(p.outputs, logs)
	return err
}

func (p *pipeline) addTraces(ctx context.Context, factory exporter.Factory, keys map[string]any) error {
	traces, err := start(ctx, p, factory, keys, func(
		id component.ID, config component.Config,
	) (exporter.Traces, error) {
		return factory.CreateTraces(ctx, p.exporterSettings(id), config)
	})
	if err != nil {
		return err
	}
	return p.addConnector(ctx, func(
		f connector.Factory, settings connector.Settings, config component.Config,
	) (connector.Logs, error) {
		return f.CreateLogsToTraces(ctx, settings, config, traces)
	})
}

func (p *pipeline) addMetrics(ctx context.Context, factory exporter.Factory, keys map[string]any) error {
	metrics, err := start(ctx, p, factory, keys, func(
		id component.ID, config component.Config,
	) (exporter.Metrics, error) {
		return factory.CreateMetrics(ctx, p.exporterSettings(id), config)
	})
	if err != nil {
		return err
	}
	return p.addConnector(ctx, func(
		f connector.Factory, settings connector.Settings, config component.Config,
	) (connector.Logs, error) {
		return f.CreateLogsToMetrics(ctx, settings, config, metrics)
	})
}

func (p *pipeline) addConnector(
	ctx context.Context, create func(connector.Factory, connector.Settings, component.Config) (connector.Logs, error),
) error {
	factory := diagnosisconnector.NewFactory()
	logs, err := start(ctx, p, factory, nil, func(id component.ID, config component.Config) (connector.Logs, error) {
		return create(factory, connector.Settings{ID: id, TelemetrySettings: p.telemetry, BuildInfo: p.build}, config)
	})
	p.outputs = append(p.outputs, logs)
	return err
}

// addProcessor completes the pipeline, and returns its input.
func (p *pipeline) addProcessor(
	ctx context.Context, resolveAfter time.Duration, ruleFiles []string,
) (processor.Logs, error) {
	next, err := consumer.NewLogs(p.fanOut)
	if err != nil {
		return nil, err
	}
	factory := diagnosisprocessor.NewFactory()
	keys := map[string]any{"resolve_after": resolveAfter, "rule_files": ruleFiles}
	return start(ctx, p, factory, keys, func(id component.ID, config component.Config) (processor.Logs, error) {
		settings := processor.Settings{ID: id, TelemetrySettings: p.telemetry, BuildInfo: p.build}
		return factory.CreateLogs(ctx, settings, config, next)
	})
}

func (p *pipeline) fanOut(ctx context.Context, logs plog.Logs) (err error) {
	for _, output := range p.outputs {
		own := plog.NewLogs()
		logs.CopyTo(own)
		err = errors.Join(err, output.ConsumeLogs(ctx, own))
	}
	return err
}
