package dump

import (
	"time"

	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/nested"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// pastKeys name the times that record what happened. Others, such as an
// expiry or a next run, may lie ahead of the dump.
var pastKeys = map[string]bool{
	"creationTimestamp": true, "lastTransitionTime": true, "lastUpdateTime": true, "lastHeartbeatTime": true,
	"lastProbeTime": true, "startTime": true, "startedAt": true, "finishedAt": true, "completionTime": true,
	"lastScheduleTime": true, "lastScaleTime": true, "reconciledAt": true, "lastUpdated": true, "renewTime": true,
	"firstTimestamp": true, "lastTimestamp": true, "eventTime": true, "lastObservedTime": true,
	"deprecatedLastTimestamp": true,
}

// timesIn lists the times that an object records. The list is never empty, and some of them may be zero.
func timesIn(obj tree) []time.Time {
	times := timesUnder(make([]time.Time, 0, 16), obj["status"])
	for key := range obj {
		if pastKeys[key] {
			times = append(times, nested.Time(obj, key))
		}
	}
	paths := [][]string{{"metadata", "creationTimestamp"}, {"series", "lastObservedTime"}, {"spec", "renewTime"}}
	for _, path := range paths {
		times = append(times, nested.Time(obj, path...))
	}
	for _, manager := range nested.List(obj, "metadata", "managedFields") {
		times = append(times, nested.Time(manager, "time"))
	}
	if deleted := nested.Time(obj, "metadata", "deletionTimestamp"); !deleted.IsZero() {
		// A deletion is stamped with the end of its grace period.
		grace, _ := nested.Child(obj, "metadata", "deletionGracePeriodSeconds").(int64)
		times = append(times, deleted.Add(-time.Duration(max(grace, 0))*time.Second))
	}
	return times
}

func timesUnder(times []time.Time, node any) []time.Time {
	switch node := node.(type) {
	case tree:
		for key, value := range node {
			if pastKeys[key] {
				times = append(times, nested.Time(value))
			} else {
				times = timesUnder(times, value)
			}
		}
	case []any:
		for _, item := range node {
			times = timesUnder(times, item)
		}
	}
	return times
}

// sawObject adds a witness for a state or an event that records these times.
func (s *store) sawObject(file *scroll, o observation.Observation, latest time.Time, times []time.Time) {
	if !latest.After(s.witnesses.floor) {
		return
	}
	one := witness{file: file.at.name}
	switch state := o.State; {
	case o.Event != nil:
		one.id, one.name, one.sort = eventIdentity(o.Event), "an event of "+o.Event.Object.String(), event
		// An event that was repeated often enough never to expire shows that its last time can be believed.
		span := o.Event.Last.Sub(o.Event.First)
		if !o.Event.First.IsZero() && span > daysAhead && o.Event.Count > int(span/eventLife) {
			one.sort = clock
		}
	case state == nil:
		return
	default:
		one.id, one.name = identity(state.Ref), state.String()
		switch verdict := health.Read(state).State; {
		case verdict == health.Failed || verdict == health.Waiting || !state.Deleting.IsZero():
			one.sort = unwell
		case state.Kind == "Lease" || state.Kind == "Node":
			one.sort = heartbeat
		}
	}
	s.witnesses.add(one, times...)
}
