package reportexporter

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/rootspan/rootspan/exporter/reportexporter/internal/metadata"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/output/history"
	"github.com/rootspan/rootspan/internal/output/ledger"
	"github.com/rootspan/rootspan/internal/output/render"
)

type reportExporter struct {
	id       component.ID
	config   *Config
	settings component.TelemetrySettings
	inbox    *ledger.Inbox

	mu  sync.Mutex // keeps entries whole and in order
	out io.Writer

	keeper     *keeper
	mirror     *mirror // nil with no election
	storage    storage.Client
	stopKeeper context.CancelFunc
	keeping    sync.WaitGroup

	server  *http.Server
	serving sync.WaitGroup
}

func newExporter(settings component.TelemetrySettings, config *Config, out io.Writer) (*reportExporter, error) {
	own, err := metadata.NewTelemetryBuilder(settings)
	if err != nil {
		return nil, fmt.Errorf("set up own metrics: %w", err)
	}
	e := &reportExporter{
		config: config, settings: settings, out: out,
		inbox: ledger.NewInbox(settings.Logger, own.RootspanReportSkipped),
	}
	e.keeper = &keeper{
		logger: settings.Logger, week: history.New(time.Now()), term: context.Background,
		present: func() diagnosis.Report { return e.heard(everyCluster) },
		dropped: func(count int64) {
			if count > 0 {
				own.RootspanReportSkipped.Add(context.Background(), count,
					metric.WithAttributes(attribute.String("outcome", "forgotten")))
			}
		},
	}
	return e, nil
}

func (e *reportExporter) start(ctx context.Context, host component.Host) error {
	if err := e.keepHistory(ctx, host); err != nil {
		return err
	}
	if err := e.writePageFile(); err != nil {
		return err
	}
	if !e.config.Page.HasValue() {
		return nil
	}
	return e.serve(ctx, host)
}

func (e *reportExporter) shutdown(ctx context.Context) error {
	err := e.closeHistory(ctx)
	if e.server == nil {
		return err
	}
	defer e.serving.Wait()
	return errors.Join(err, e.server.Shutdown(ctx))
}

func (e *reportExporter) consume(ctx context.Context, logs plog.Logs) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	var failures []error
	heartbeat := false
	arrivals := e.inbox.Take(ctx, logs)
	if e.config.hasPage() {
		e.keeper.take(arrivals, time.Now())
	}
	for _, arrival := range arrivals {
		if arrival.Outcome == ledger.New || arrival.Outcome == ledger.Dropped {
			failures = append(failures, e.print(arrival))
		}
		heartbeat = heartbeat || arrival.Status != nil
	}
	// A status follows every change.
	if heartbeat {
		failures = append(failures, e.writePageFile())
	}
	if err := errors.Join(failures...); err != nil {
		// A closed terminal or a full disk must not hold back the other exporters.
		return consumererror.NewPermanent(err)
	}
	return nil
}

// print writes live news as it comes, and the answer to a recorded input whole.
func (e *reportExporter) print(news ledger.Arrival) error {
	asJSON, style := e.config.Format == formatJSON, render.StyleFor(e.out)
	switch {
	case e.config.Format == formatNone:
	case asJSON && news.Diagnosis != nil:
		return render.JSONLine(e.out, *news.Diagnosis)
	case asJSON:
	case news.Recorded && news.Status != nil:
		return e.printReport(news.Cluster, style)
	case news.Recorded:
	case news.Diagnosis != nil:
		return render.Update(e.out, *news.Diagnosis, style)
	case news.Gap != nil && news.Gap.State == diagnosis.Open:
		return render.GapUpdate(e.out, news.Gap.Gap, style)
	case news.Gap != nil && news.Gap.Reason != string(observation.HistoryLost): // lost history never comes back
		return render.GapClosed(e.out, news.Gap.Gap, style)
	}
	return nil
}

func (e *reportExporter) printReport(cluster string, style render.Style) error {
	var text bytes.Buffer
	fmt.Fprintf(&text, "══ %s\n", render.Plain(cluster))
	if err := render.Text(&text, e.heard(func(name string) bool { return name == cluster }), style); err != nil {
		return err
	}
	_, err := e.out.Write(append(text.Bytes(), '\n'))
	return err
}

// shown returns what holds at present and the week behind it. On a standby those are the leader's.
func (e *reportExporter) shown(now time.Time) (diagnosis.Report, history.View) {
	if e.mirror != nil && e.keeper.term().Err() != nil {
		return e.mirror.show(now)
	}
	// A reader who comes in a leader's first second must not see an empty week.
	if e.mirror != nil && e.keeper.isNew() {
		_, saved := e.mirror.show(now)
		e.keeper.merge(saved, now)
	}
	return e.heard(everyCluster), e.keeper.view(now)
}

// report is what the page shows of some clusters.
func (e *reportExporter) report(include func(cluster string) bool) diagnosis.Report {
	report, week := e.shown(time.Now())
	report = week.Under(report)
	isLeftOut := func(d diagnosis.Diagnosis) bool { return !include(d.Cluster) }
	report.Diagnoses = slices.DeleteFunc(report.Diagnoses, isLeftOut)
	return report
}

// heard sums up the records that have come to this collector lately.
func (e *reportExporter) heard(include func(cluster string) bool) (report diagnosis.Report) {
	e.inbox.Read(func(l *ledger.Ledger, now time.Time) {
		// The stand-in name has nothing to say once its gap has closed.
		unidentified := slices.ContainsFunc(l.OpenGaps(now), func(gap ledger.Entry) bool {
			return gap.Cluster == observation.UnidentifiedCluster
		})
		report = l.Report(now, func(cluster string) bool {
			return include(cluster) && (unidentified || cluster != observation.UnidentifiedCluster)
		})
	})
	return report
}

func (e *reportExporter) writePage(w io.Writer, report diagnosis.Report, page render.Page) error {
	page.TraceURL = diagnosis.TraceURL(e.config.TraceURL)
	var clusters int
	e.inbox.Read(func(l *ledger.Ledger, _ time.Time) { page.Clocks, clusters = l.Clocks(), len(l.Statuses()) })
	// Recordings alone have no week.
	if len(page.Clocks) == 0 || len(page.Clocks) < clusters {
		_, week := e.shown(time.Now())
		page.Changes, page.Remembers = week.Changes, week.Remembers
	}
	return render.HTML(w, report, page)
}

func everyCluster(string) bool { return true }

// writePageFile renames a new file into place, so that no reader sees half a page.
func (e *reportExporter) writePageFile() error {
	if e.config.PageFile == "" {
		return nil
	}
	var page bytes.Buffer
	if err := e.writePage(&page, e.report(everyCluster), render.Page{}); err != nil {
		return err
	}
	draft := e.config.PageFile + ".tmp"
	if err := os.WriteFile(draft, page.Bytes(), 0o600); err != nil {
		return fmt.Errorf("page_file: %w", err)
	}
	if err := os.Rename(draft, e.config.PageFile); err != nil {
		return fmt.Errorf("page_file: %w", err)
	}
	return nil
}
