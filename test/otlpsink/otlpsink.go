// Package otlpsink is an OTLP/HTTP endpoint for tests and benchmarks.
package otlpsink

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/wire"
)

// Revision is a diagnosis as it arrived.
type Revision struct {
	diagnosis.Diagnosis
	Arrived time.Time
}

// Sink counts what it is sent, and keeps the diagnoses. The caller must call Close.
type Sink struct {
	*httptest.Server
	down atomic.Bool

	mu        sync.Mutex
	bytes     map[string]int // by path
	revisions []Revision
	gaps      []wire.Gap
	traceIDs  map[string]bool
	spans     map[[2]string]bool // by trace id and part
	err       error
}

// Start listens on loopback.
func Start() *Sink {
	s := New()
	s.Start()
	return s
}

// New returns a sink whose server is yet to be started, for a test that sets up TLS or wraps its handler.
func New() *Sink {
	s := &Sink{bytes: map[string]int{}, traceIDs: map[string]bool{}, spans: map[[2]string]bool{}}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(s.serve))
	return s
}

// SetDown makes the sink drop each connection unanswered, or take requests again.
func (s *Sink) SetDown(down bool) { s.down.Store(down) }

func (s *Sink) serve(_ http.ResponseWriter, r *http.Request) {
	if s.down.Load() {
		panic(http.ErrAbortHandler)
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the sender has gone
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.bytes[r.URL.Path] += len(body)
	keepers := map[string]func([]byte) error{"/v1/logs": s.keepLogs, "/v1/traces": s.keepSpans}
	if keep := keepers[r.URL.Path]; keep != nil {
		data, err := unzip(body)
		if err == nil {
			err = keep(data)
		}
		s.err = errors.Join(s.err, err)
	}
}

func unzip(body []byte) ([]byte, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(unzipped)
}

func (s *Sink) keepSpans(data []byte) error {
	traces, err := (&ptrace.ProtoUnmarshaler{}).UnmarshalTraces(data)
	if err != nil {
		return err
	}
	for _, resource := range traces.ResourceSpans().All() {
		for _, scope := range resource.ScopeSpans().All() {
			for _, span := range scope.Spans().All() {
				if part, found := span.Attributes().Get("rootspan.span.part"); found {
					id := span.TraceID().String()
					if own, named := span.Attributes().Get(wire.AttrID); named {
						id = own.Str()
					}
					s.spans[[2]string{id, part.Str()}] = true
				}
			}
		}
	}
	return nil
}

func (s *Sink) keepLogs(data []byte) error {
	logs, err := (&plog.ProtoUnmarshaler{}).UnmarshalLogs(data)
	if err != nil {
		return err
	}
	for _, resource := range logs.ResourceLogs().All() {
		for _, scope := range resource.ScopeLogs().All() {
			for _, record := range scope.LogRecords().All() {
				s.traceIDs[record.TraceID().String()] = true
			}
		}
	}
	records, damaged := wire.DecodeRecords(logs)
	for _, record := range records {
		if record.Diagnosis != nil {
			s.revisions = append(s.revisions, Revision{*record.Diagnosis, time.Now()})
		}
		if record.Gap != nil {
			s.gaps = append(s.gaps, *record.Gap)
		}
	}
	return errors.Join(damaged...)
}

// Bytes returns how much came, compressed, for a signal: logs, traces or metrics.
func (s *Sink) Bytes(signal string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.bytes["/v1/"+signal]
}

// Revisions returns those that fit, in order of arrival.
func (s *Sink) Revisions(fits func(diagnosis.Diagnosis) bool) []Revision {
	s.mu.Lock()
	defer s.mu.Unlock()
	var found []Revision
	for _, revision := range s.revisions {
		if fits(revision.Diagnosis) {
			found = append(found, revision)
		}
	}
	return found
}

// HasTraceID reports whether a log record bore that trace id.
func (s *Sink) HasTraceID(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.traceIDs[id]
}

// HasRootSpan reports whether the root span of that trace came.
func (s *Sink) HasRootSpan(id string) bool { return s.HasSpan(id, "root") }

// HasSpan reports whether a diagnosis has got a span of that part, in its first trace or one that names it.
func (s *Sink) HasSpan(id, part string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.spans[[2]string{id, part}]
}

// Gaps returns each record of a gap, open or closed, in order of arrival.
func (s *Sink) Gaps() []wire.Gap {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.gaps)
}

// Err returns what could not be decoded.
func (s *Sink) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}
