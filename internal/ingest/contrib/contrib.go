// Package contrib turns the log records of the Collector's own receivers into
// observations, so that someone who runs those adds only the diagnosis processor.
//
// It reads the objects of k8s_objects, the events of k8s_events, and the lines
// of a client's log from filelog or OTLP. None of these says when a list is
// whole, so nothing is ever known to be missing.
package contrib

import (
	"cmp"
	"sync"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
	"github.com/rootspan/rootspan/internal/model/slim"
)

// Adapter reads the records of one cluster. It is safe for concurrent use.
type Adapter struct {
	redactor *redact.Redactor

	mu      sync.Mutex
	slimmer *slim.Slimmer
	polls   map[string]*poll
	logs    map[string]*clientLog
}

// New returns an Adapter that has seen nothing.
func New(redactor *redact.Redactor) *Adapter {
	return &Adapter{
		redactor: redactor, slimmer: slim.New(redactor), polls: map[string]*poll{}, logs: map[string]*clientLog{},
	}
}

// Observe returns what a record shows, and whether its shape is one that the Adapter reads.
// A record that is understood may still show nothing new.
func (a *Adapter) Observe(
	resource pcommon.Resource, record plog.LogRecord,
) (observed []observation.Observation, understood bool) {
	r := attributed{record, resource.Attributes()}
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case record.Body().Type() == pcommon.ValueTypeMap:
		return a.object(r)
	case r.text("k8s.event.reason") != "" && r.text("k8s.object.kind") != "":
		return a.slimmer.Event(r.seen(), eventOf(r)), true
	case record.Body().Type() == pcommon.ValueTypeStr:
		return a.clientLine(r)
	}
	return nil, false
}

// attributed is a record with its resource's attributes. Releases of a
// receiver differ in which of the two holds what.
type attributed struct {
	plog.LogRecord
	resource pcommon.Map
}

func (r attributed) text(key string) string {
	for _, attributes := range []pcommon.Map{r.Attributes(), r.resource} {
		if value, ok := attributes.Get(key); ok {
			return value.AsString()
		}
	}
	return ""
}

// seen is when the receiver saw it, or zero.
func (r attributed) seen() time.Time {
	return timeOf(cmp.Or(r.ObservedTimestamp(), r.Timestamp()))
}

func timeOf(stamp pcommon.Timestamp) time.Time {
	if at := stamp.AsTime(); at.Unix() > 0 {
		return at
	}
	return time.Time{}
}
