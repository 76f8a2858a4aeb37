package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"go.opentelemetry.io/collector/exporter"
	"go.opentelemetry.io/collector/exporter/otlpexporter"
	"go.opentelemetry.io/collector/exporter/otlphttpexporter"
)

const (
	otlpGRPCPort = "4317"
	otlpHTTPPort = "4318"
	// headersVariable keeps keys off the command line, where other users can read them.
	headersVariable = "OTEL_EXPORTER_OTLP_HEADERS"
)

// otlpFlags say where `watch` sends its diagnoses.
type otlpFlags struct {
	endpoint, protocol string
	signals            []string
}

func (o *otlpFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&o.endpoint, "otlp", "",
		"also send to `ENDPOINT`: a URL, or HOST:PORT, which uses TLS unless it is this machine")
	flags.StringVar(&o.protocol, "otlp-protocol", "",
		"`PROTOCOL`: grpc or http (default: by port 4317 or 4318, else http for a URL)")
	flags.StringSliceVar(&o.signals, "otlp-signals", []string{"traces", "logs", "metrics"},
		"the `SIGNALS` that the backend takes")
}

func (o *otlpFlags) addTo(ctx context.Context, p *pipeline) error {
	if o.endpoint == "" {
		return nil
	}
	factory, keys, err := o.exporter()
	if err != nil {
		return err
	}
	adders := map[string]func(context.Context, exporter.Factory, map[string]any) error{
		"traces": p.addTraces, "logs": p.addLogs, "metrics": p.addMetrics,
	}
	for _, signal := range slices.Compact(slices.Sorted(slices.Values(o.signals))) {
		add, known := adders[signal]
		if !known {
			return fmt.Errorf("--otlp-signals: %q is not traces, logs or metrics", signal)
		}
		if err := add(ctx, factory, keys); err != nil {
			return fmt.Errorf("--otlp: %w", err)
		}
	}
	return nil
}

// exporter returns the stock exporter that the flags ask for, and its configuration.
func (o *otlpFlags) exporter() (exporter.Factory, map[string]any, error) {
	address, isURL, err := parseEndpoint(o.endpoint)
	if err != nil {
		return nil, nil, err
	}
	headers, err := parseHeaders(os.Getenv(headersVariable))
	if err != nil {
		return nil, nil, err
	}
	// One consumer keeps revisions in order.
	keys := map[string]any{"headers": headers, "sending_queue": map[string]any{"num_consumers": 1}}
	switch port := address.Port(); {
	case o.protocol == "http", o.protocol == "" && (port == otlpHTTPPort || isURL && port != otlpGRPCPort):
		keys["endpoint"] = address.String()
		return otlphttpexporter.NewFactory(), keys, nil
	case o.protocol == "grpc", o.protocol == "":
		keys["endpoint"], keys["tls"] = address.Host, map[string]any{"insecure": address.Scheme == "http"}
		return otlpexporter.NewFactory(), keys, nil
	}
	return nil, nil, fmt.Errorf("--otlp-protocol: %q is not grpc or http", o.protocol)
}

// parseEndpoint gives HOST:PORT the scheme that suits it. Its error quotes nothing, since a URL may hold a key.
func parseEndpoint(endpoint string) (address *url.URL, isURL bool, err error) {
	if isURL = strings.Contains(endpoint, "://"); !isURL {
		endpoint = "https://" + endpoint
	}
	address, err = url.Parse(endpoint)
	isWeb := err == nil && address.Hostname() != "" && (address.Scheme == "http" || address.Scheme == "https")
	if !isWeb || !isURL && address.Port() == "" {
		return nil, false, errors.New("--otlp: that is no endpoint; " +
			"write it like localhost:4317 or https://otlp.example.com")
	}
	if host := address.Hostname(); !isURL && (host == "localhost" || net.ParseIP(host).IsLoopback()) {
		address.Scheme = "http"
	}
	return address, isURL, nil
}

func parseHeaders(list string) (map[string]any, error) {
	headers := map[string]any{}
	for i, pair := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' }) {
		name, escaped, found := strings.Cut(pair, "=")
		value, err := url.PathUnescape(strings.TrimSpace(escaped))
		if !found || err != nil {
			return nil, fmt.Errorf("%s: entry %d is not NAME=VALUE, with the value URL-encoded", headersVariable, i+1)
		}
		headers[strings.TrimSpace(name)] = value
	}
	return headers, nil
}
