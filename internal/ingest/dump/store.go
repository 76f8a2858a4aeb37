package dump

import (
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/rootspan/rootspan/internal/ingest/dump/inorder"
	"github.com/rootspan/rootspan/internal/ingest/traffic"
	"github.com/rootspan/rootspan/internal/model/nested"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/redact"
	"github.com/rootspan/rootspan/internal/model/slim"
)

// store holds what was read until the input ends, since files come in any
// order and observations must not.
type store struct {
	redactor *redact.Redactor
	limits   limits
	packer   *packer
	// jobs slim objects and redact logs on all cores. Whatever else adds to the store
	// in an order that matters calls catchUp first.
	jobs inorder.Queue

	// Watches and snapshots are projected apart, so that going from one to the
	// other is never taken for a write.
	watching, listing *slim.Slimmer

	// specs holds the specs of the pods that were read lately, by a hash of their text.
	specs   observation.SharedSpecs
	specsMu sync.Mutex

	timelines []*spool
	// watched has the newest resourceVersion of each object in a timed watch.
	watched map[uint64]uint64

	objects  map[uint64]*entry
	snapshot []*entry
	// states holds every version that was the newest when it was read; serials counts them.
	states  *spool
	serials int
	// untimed holds events, and what a recording has with no time.
	untimed *spool
	// eventCounts has the highest count of each Event, and eventTexts what each says.
	eventCounts map[uint64]int32
	eventTexts  map[uint64]struct{}

	views    viewSet
	logs     logSet
	listings listings
	leases   leaseSet
	gaps     gapList
	spans    *traffic.Pairer
	// usage holds what PodMetrics say, until it is known whether there is traffic for it to explain.
	usage      *spool
	hasTraffic bool

	// witnesses tell when the input was taken, and saved is the time of its newest file.
	witnesses     witnessList
	saved         time.Time
	serverVersion string
	// assumed is what a recording says of a time that was only assumed when it was made.
	assumed string
	// understood counts the objects, logs and other things that were read.
	understood int
	// garbled describes the first dump that could not be read.
	garbled string
	failure error
}

func newStore(redactor *redact.Redactor, limits limits) (*store, error) {
	packer, err := newPacker()
	if err != nil {
		return nil, err
	}
	return &store{
		redactor: redactor, limits: limits, packer: packer,
		watching: slim.New(redactor), listing: slim.New(redactor), specs: observation.SharedSpecs{},
		watched: map[uint64]uint64{}, objects: map[uint64]*entry{}, states: &spool{packer: packer},
		untimed: &spool{packer: packer}, eventCounts: map[uint64]int32{}, eventTexts: map[uint64]struct{}{},
		spans: traffic.NewPairer(redactor, limits.spans), usage: &spool{packer: packer},
		leases: leaseSet{}, gaps: gapList{redactor: redactor, counts: map[observation.CoverageStatus]*gapCount{}},
	}, nil
}

func identity(ref observation.Ref) uint64 {
	return xxhash.Sum64String(ref.Group() + "/" + ref.Kind + "/" + ref.Namespace + "/" + ref.Name)
}

// eventText identifies an event by what it says, for views that show no name.
func eventText(e *observation.Event) uint64 {
	return xxhash.Sum64String(e.Object.String() + "\n" + e.Reason + "\n" + e.Message)
}

func eventIdentity(e *observation.Event) uint64 {
	return xxhash.Sum64String(e.Object.String() + "\n" + e.Name)
}

// count notes one more thing understood.
func (s *store) count() {
	s.understood++
	s.checkCount()
}

func (s *store) checkCount() {
	if len(s.snapshot)+len(s.views.all) > s.limits.objects {
		s.fail(overLimit("the input holds over %d objects; give only the namespaces that matter", s.limits.objects))
	}
}

// catchUp waits for the jobs on other cores, and takes in their results.
func (s *store) catchUp() { s.jobs.Wait() }

func (s *store) fail(err error) {
	if s.failure == nil {
		s.failure = err
	}
}

func (s *store) queue(into *spool, o observation.Observation) {
	if e := o.Event; e != nil {
		id := eventIdentity(e)
		s.eventCounts[id] = max(s.eventCounts[id], int32(min(e.Count, 1<<30)))
		s.eventTexts[eventText(e)] = struct{}{}
	}
	s.hasTraffic = s.hasTraffic || o.Traffic != nil
	into.add(o)
	s.checkSpools()
}

func (s *store) checkSpools() {
	s.fail(s.packer.failure)
	if s.packer.spooled > s.limits.packed {
		s.fail(overLimit("the objects, events and watch history take over %d MiB compressed; "+
			"give a shorter span or fewer namespaces", s.limits.packed>>20))
	}
}

// timed adds to the timeline of a file, in which time never goes back.
func (s *store) timed(file *scroll, o observation.Observation) {
	if file.timeline == nil {
		file.timeline = &spool{packer: s.packer}
		s.timelines = append(s.timelines, file.timeline)
	}
	file.clock = later(file.clock, o.Time)
	if o.Time = file.clock; !o.Time.IsZero() {
		s.queue(file.timeline, o)
	}
}

// addWatched takes a watch event that has a time.
func (s *store) addWatched(file *scroll, at time.Time, obj tree, deleted bool) {
	s.catchUp()
	s.count()
	ref, version := nested.Ref(obj), versionOf(obj)
	id := identity(ref)
	if version != 0 && version < s.watched[id] {
		return
	}
	s.watched[id] = version
	s.sawClock(at)
	var observed []observation.Observation
	if deleted {
		observed = s.watching.Deleted(at, ref, nested.Text(obj, "metadata", "uid"))
	} else {
		observed = s.watching.Object(at, obj)
	}
	for _, o := range observed {
		s.timed(file, o)
	}
}
