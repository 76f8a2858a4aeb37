package dump

import (
	"fmt"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/nested"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// A time that was not read together with a Lease may be later than its renewal only because
// collecting took that long. These are the allowances for it.
const (
	fileCollection = 3 * time.Minute
	dumpCollection = 15 * time.Minute
)

// batch is what was read from the API server at one moment: a list, or the output of one command.
type batch struct {
	// renewed is the latest renewal of a Lease, and heartbeat the latest of a node's conditions.
	renewed, heartbeat time.Time
	// steady is the latest renewal by a kubelet or an API server, which need no other component to run.
	steady time.Time
}

// leaseSighting is where and when a Lease was seen.
type leaseSighting struct {
	renewed time.Time
	batch   *batch
	file    *scroll
	// earlier is the latest renewal of any Lease above it in its file.
	earlier time.Time
}

// leaseSet works out how long each Lease had gone without renewal when it was collected.
type leaseSet map[uint64]leaseSighting

// noteTimes records what an object or a view says of the moment at which it was collected.
func (s *scroll) noteTimes(obj tree) {
	if s.batch == nil {
		s.batch = &batch{}
	}
	switch ref := nested.Ref(obj); {
	case ref.Kind == "Node":
		for _, condition := range nested.List(obj, "status", "conditions") {
			s.batch.heartbeat = later(s.batch.heartbeat, nested.Time(condition, "lastHeartbeatTime"))
		}
	case ref.Kind == "Lease" && ref.BuiltIn():
		renewed := nested.Time(obj, "spec", "renewTime")
		if renewed.IsZero() {
			return
		}
		if id := identity(ref); !renewed.Before(s.store.leases[id].renewed) {
			s.store.leases[id] = leaseSighting{renewed: renewed, batch: s.batch, file: s, earlier: s.renewed}
		}
		s.renewed, s.batch.renewed = later(s.renewed, renewed), later(s.batch.renewed, renewed)
		ofAPIServer := strings.HasPrefix(ref.Name, "apiserver-") || strings.HasPrefix(ref.Name, "kube-apiserver-")
		if ref.Namespace == "kube-node-lease" || ofAPIServer {
			s.batch.steady = later(s.batch.steady, renewed)
		}
	}
}

// collected is the earliest moment at which the Lease can have been read.
func (l leaseSighting) collected(now time.Time, nowGiven bool) time.Time {
	if l.renewed.Sub(l.batch.steady) < time.Minute {
		return l.batch.renewed
	}
	allowance := dumpCollection
	if nowGiven {
		allowance = fileCollection
	}
	at := later(later(l.batch.renewed, l.batch.heartbeat), l.earlier)
	return later(at, later(l.file.latest.Add(-fileCollection), now.Add(-allowance)))
}

// silences gives, for each Lease, the time from its renewal to its collection.
func (set leaseSet) silences(now time.Time, nowGiven bool) map[uint64]time.Duration {
	silences := make(map[uint64]time.Duration, len(set))
	for id, l := range set {
		silences[id] = max(0, min(l.collected(now, nowGiven).Sub(l.renewed), now.Sub(l.renewed)))
	}
	return silences
}

// addSilence puts silentSeconds beside the spec of a Lease.
func addSilence(o *observation.Object, silences map[uint64]time.Duration) {
	if o == nil || o.Kind != "Lease" || !strings.HasPrefix(string(o.Body), `{"`) {
		return
	}
	if silence, known := silences[identity(o.Ref)]; known {
		o.Body = observation.Body(fmt.Sprintf(`{"silentSeconds":%d,`, int64(silence.Seconds()))) + o.Body[1:]
	}
}
