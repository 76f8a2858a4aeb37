package dump

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/rootspan/rootspan/internal/ingest/dump/document"
	"github.com/rootspan/rootspan/internal/ingest/traffic"
	"github.com/rootspan/rootspan/internal/ingest/usage"
	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// exported is the state of a file of OTLP JSON, as the Collector's file exporter writes it.
type exported struct {
	usage usage.Reader
	// line is a buffer that is reused for each line.
	line []byte
	// hasLogs is set once a gap has said that they are not read.
	hasLogs bool
}

var exportStart = regex.New(`^\s*\{\s*"resource_?((?i:spans|metrics|logs))"`)

// signalOf returns "spans", "metrics" or "logs" for a line that starts an export.
func signalOf(text string) string {
	if m := exportStart.FindStringSubmatch(text[:min(len(text), 64)]); m != nil {
		return strings.ToLower(m[1])
	}
	return ""
}

// telemetryLine reads the next line if it is an export, or what is left of one.
func (s *scroll) telemetryLine(line lines.Line) bool {
	signal := signalOf(line.Text)
	if signal == "" && !s.isDamagedExport(line) {
		return false
	}
	e := s.exports()
	e.line = e.line[:0]
	limit := s.store.limits.exportLine
	for more := true; more; {
		piece, _ := s.in.Next()
		if more = piece.More; len(e.line) <= limit {
			e.line = append(e.line, piece.Text...)
		}
	}
	s.rest.settle(true, false) // even a damaged one is no part of a report
	if len(e.line) > limit {
		s.store.gaps.unreadable(s.at.name, line.Number, fmt.Sprintf(
			"the line is over the limit of %d MiB and was left out; export smaller batches, with send_batch_max_size",
			limit>>20))
		return true
	}
	s.export(line.Number, signal, e.line)
	return true
}

// isDamagedExport recognises a line that has lost its start, by the exports around it.
func (s *scroll) isDamagedExport(line lines.Line) bool {
	if s.exported == nil {
		endsLikeOne := strings.HasSuffix(line.Text, "]}]}")
		return line.Number == 1 && (hasExportedTimes(line) || endsLikeOne && signalOf(s.in.PeekText(1).Text) != "")
	}
	if strings.HasPrefix(line.Text, "{") && json.Valid([]byte(line.Text)) || line.Trimmed() == "{" {
		return hasExportedTimes(line)
	}
	next := s.in.PeekText(1)
	return signalOf(next.Text) != "" || next.Blank() && strings.HasPrefix(line.Text, "{") || hasExportedTimes(line)
}

func hasExportedTimes(line lines.Line) bool {
	return strings.Contains(line.Text, `"endTimeUnixNano":"`) || strings.Contains(line.Text, `"timeUnixNano":"`)
}

// telemetryValue takes an export that was reformatted, as by jq.
func (s *scroll) telemetryValue(p document.Part) bool {
	for _, signal := range []struct{ name, key, otherKey string }{
		{"spans", "resourceSpans", "resource_spans"},
		{"metrics", "resourceMetrics", "resource_metrics"},
		{"logs", "resourceLogs", "resource_logs"},
	} {
		if !has(p.Value, signal.key) && !has(p.Value, signal.otherKey) {
			continue
		}
		text, err := json.Marshal(p.Value)
		if err != nil {
			return false
		}
		s.export(p.Line, signal.name, text)
		return true
	}
	return false
}

func (s *scroll) exports() *exported {
	if s.exported == nil {
		s.exported = &exported{}
	}
	return s.exported
}

func (s *scroll) export(line int, signal string, text []byte) {
	s.store.catchUp()
	var err error
	switch {
	case signal == "" || !json.Valid(text):
		// The decoder of pdata would stop without a word after the first of two exports on one line.
		err = errors.New("it is cut short or damaged")
	case signal == "spans":
		err = s.exportedSpans(line, text)
	case signal == "metrics":
		err = s.exportedMetrics(line, text)
	case !s.exports().hasLogs:
		s.exported.hasLogs = true
		s.store.gaps.skipped(s.at.name, line, "logs in OTLP JSON are not read; supply the output of `kubectl logs`")
	}
	if err != nil {
		// The decoder goes on to quote the input, in pieces too short for redaction to recognise.
		reason, _, _ := strings.Cut(err.Error(), ", error found in")
		s.store.gaps.unreadable(s.at.name, line, "not OTLP JSON ("+reason+"), so this line was left out; "+
			"give the file as the Collector's file exporter wrote it, with format: json")
	} else if signal != "logs" {
		s.understood++
	}
}

func (s *scroll) exportedSpans(line int, text []byte) error {
	traces, err := new(ptrace.JSONUnmarshaler).UnmarshalTraces(text)
	if err != nil {
		return err
	}
	// No trace is paired before the input ends, since its other spans may be in any later file.
	batch := traffic.Copy(traces)
	s.store.spans.Add(batch, time.Unix(0, 0))
	if batch.Len() > 0 {
		s.sawExport(line, batch.End())
	}
	return nil
}

func (s *scroll) exportedMetrics(line int, text []byte) error {
	metrics, err := new(pmetric.JSONUnmarshaler).UnmarshalMetrics(text)
	if err != nil {
		return err
	}
	var last time.Time
	for _, o := range s.exports().usage.Read(metrics) {
		last = later(last, o.Time)
		s.store.timed(s, o)
	}
	if !last.IsZero() {
		s.sawExport(line, last)
	}
	return nil
}

// sawExport treats a line's time like that of an event and not of a clock, so that a time far ahead is doubted.
func (s *scroll) sawExport(line int, at time.Time) {
	name := fmt.Sprintf("line %d", line)
	one := witness{id: xxhash.Sum64String(s.at.name + name), file: s.at.name, name: name, sort: event}
	s.store.witnesses.add(one, at)
}

// addTraffic pairs all the spans, and makes a timeline of what came of them up to now.
func (s *store) addTraffic(now time.Time) {
	if !s.spans.Idle() {
		timeline := &spool{packer: s.packer}
		s.timelines = append(s.timelines, timeline)
		s.spans.Flush(func(o observation.Observation) {
			if o.Time.After(now) {
				o.Time = now
			}
			if !o.Traffic.Start.After(now) {
				s.queue(timeline, o)
			}
		})
	}
	s.noteUnreadSpans()
}

func (s *store) noteUnreadSpans() {
	note := func(format string, args ...any) { s.gaps.skipped("spans", 0, fmt.Sprintf(format, args...)) }
	counts := s.spans.Counts()
	if counts.Shed > 0 {
		note("there are too many to hold, so %.2g%% of the traces were read, chosen by their ids; "+
			"give a shorter span of time to have all read", 100*s.spans.Share())
	}
	if counts.Invalid > 0 {
		note("%s without an id or a valid start and end, or in a ring of parents, went unread; "+
			"check the program that wrote them", phrase.Count(counts.Invalid, "span"))
	}
	if counts.Excess > 0 {
		note("%s of very long traces went unread; start a new trace for each piece of work",
			phrase.Count(counts.Excess, "span"))
	}
}
