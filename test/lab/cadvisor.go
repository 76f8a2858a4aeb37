package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/pmetric"

	"github.com/rootspan/rootspan/test/process"
)

const scrapeInterval = 30 * time.Second

var (
	usageLine = regexp.MustCompile(`(?m)^(` +
		`container_(?:cpu_usage_seconds|cpu_cfs_periods|cpu_cfs_throttled_periods)_total|` +
		`container_memory_working_set_bytes)\{(.*)\} (\S+) (\d+)$`)
	usageLabel = regexp.MustCompile(`(\w+)="([^"]+)"`)
)

// forwardUsage stands in for contrib's prometheus receiver, which our collector lacks, until ctx ends.
func (l *lab) forwardUsage(ctx context.Context) {
	for sleep(ctx, scrapeInterval) == nil {
		if err := l.scrapeUsage(ctx); ctx.Err() == nil {
			logError(err)
		}
	}
}

func (l *lab) scrapeUsage(ctx context.Context) error {
	scrape := l.cluster.Core.RESTClient().Get().AbsPath("/api/v1/nodes", sharedNode, "proxy/metrics/cadvisor")
	text, err := scrape.DoRaw(ctx)
	if err != nil {
		return fmt.Errorf("scrape cAdvisor: %w", err)
	}
	metrics, err := usageMetrics(string(text))
	if err != nil {
		return err
	}
	body, err := new(pmetric.JSONMarshaler).MarshalMetrics(metrics)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(l.out, "usage.jsonl"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "%s\n", body)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	address := "http://" + userCollector + "/v1/metrics"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	return process.Do(http.DefaultClient, request, nil)
}

// usageMetrics keeps cAdvisor's own timestamps and leaves out empty labels, as that receiver does.
func usageMetrics(scrape string) (pmetric.Metrics, error) {
	metrics := pmetric.NewMetrics()
	list := metrics.ResourceMetrics().AppendEmpty().ScopeMetrics().AppendEmpty().Metrics()
	for _, line := range usageLine.FindAllStringSubmatch(scrape, -1) {
		value, valueErr := strconv.ParseFloat(line[3], 64)
		milliseconds, timeErr := strconv.ParseInt(line[4], 10, 64)
		if err := errors.Join(valueErr, timeErr); err != nil {
			return metrics, fmt.Errorf("read cAdvisor's %s: %w", line[0], err)
		}
		metric := list.AppendEmpty()
		metric.SetName(line[1])
		var point pmetric.NumberDataPoint
		if line[1] == "container_memory_working_set_bytes" {
			point = metric.SetEmptyGauge().DataPoints().AppendEmpty()
		} else {
			point = metric.SetEmptySum().DataPoints().AppendEmpty()
			metric.Sum().SetIsMonotonic(true)
			metric.Sum().SetAggregationTemporality(pmetric.AggregationTemporalityCumulative)
		}
		point.SetDoubleValue(value)
		point.SetTimestamp(pcommon.NewTimestampFromTime(time.UnixMilli(milliseconds)))
		for _, pair := range usageLabel.FindAllStringSubmatch(line[2], -1) {
			point.Attributes().PutStr(pair[1], pair[2])
		}
	}
	return metrics, nil
}
