package health

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// latestOfEachType copes with operators that append to their conditions as to a log.
func latestOfEachType(conditions []observation.Condition) []observation.Condition {
	var latest []observation.Condition
	for _, c := range conditions {
		i := slices.IndexFunc(latest, func(other observation.Condition) bool { return other.Type == c.Type })
		if i < 0 {
			latest = append(latest, c)
		} else if !c.Since.Before(latest[i].Since) {
			latest[i] = c
		}
	}
	return latest
}

// isPast reports whether a condition that tells of trouble has been overtaken by good news.
func (s setting) isPast(c condition, state State, all []condition) bool {
	// A task that has succeeded leaves the conditions of its steps as they were.
	if s.succeeded && (state == Waiting || c.polarity != negative && !c.isHeadline() && !failureReported(c.reason)) {
		return true
	}
	return slices.ContainsFunc(all, func(good condition) bool {
		if !good.True() || good.Type == c.Type || namesTrouble(good.reason) {
			return false
		}
		later := !c.Since.IsZero() && good.Since.After(c.Since)
		// A log of phases ends in the one that the object is in.
		inPhase := good.name == s.phase && stateOf(s.phase) == Healthy
		switch {
		case doneWords[good.name] && state == Waiting,
			good.isHeadline() && successWords[good.name] && later && !essentials[c.name]:
			return !good.Since.Before(c.Since)
		case essentials[c.name]:
			return false
		case good.isHeadline() && s.generation(c) > 0 && s.generation(c) < s.generation(good):
			return true
		case !later:
			return false
		case state == Waiting:
			return inPhase
		}
		if !c.isEvent() {
			return false
		}
		clearsAll := (inPhase || allClear[good.name]) && !sideJobs.anyOf(c.kind)
		return clearsAll || good.polarity == positive && sameSubject(c.kind, good.kind)
	})
}

// allClear are the types that a failure would have made false. Available is not one, as old replicas may keep serving
// through a failure.
var allClear = wordsOf(`ready healthy reconciled synced deployed installed`)

// sideJobs go on beside an object's own work, so its being ready says nothing of them.
var sideJobs = wordsOf(`backup backups snapshot archive archiving renewal rotation replication export`)

// isEvent reports whether a condition tells of something that happened, where Degraded tells of something that lasts.
func (c condition) isEvent() bool {
	return c.polarity == negative && (eventWords.anyOf(c.kind) || c.name == "notready")
}

var eventWords = wordsOf(`failed failure error errored`)

// sameSubject pairs ReconcileError with ReconcileSuccess, and BackupFailed with BackupCompleted.
func sameSubject(a, b []string) bool {
	return len(a) > 1 && slices.Equal(a[:len(a)-1], b[:len(b)-1])
}

var pastNames = wordsOf(`previous prev prior history`)

// isHistory reports whether a field's name says that it holds a past state.
func isHistory(name []string, value, parent gjson.Result) bool {
	if name[0] != "last" || len(name) == 1 {
		return pastNames.anyOf(name)
	}
	// The state of the last failed run stays Failed for ever, and lastPhase beside phase is the previous phase.
	return eventWords.anyOf(name) && !isErrorName(name) ||
		len(name) == 2 && stateNames[name[1]] && (parent.Get(name[1]).Exists() || value.Get("terminated").Exists())
}

// record is what a status notes of its last failure and its last success.
type record struct {
	failedAt, succeededAt           time.Time
	failedRevision, currentRevision int64
	// failedField holds failedAt.
	failedField string
}

func recordIn(node gjson.Result) (r record) {
	node.ForEach(func(key, value gjson.Result) bool {
		name := phrase.Words(key.Str)
		failed := eventWords.anyOf(name)
		at, err := time.Parse(time.RFC3339, value.Str)
		if err != nil && value.IsObject() {
			at = timeIn(value)
		}
		revision := value.Type == gjson.Number &&
			(strings.HasSuffix(key.Str, "Revision") || strings.HasSuffix(key.Str, "Generation"))
		switch {
		case failed && at.After(r.failedAt):
			r.failedAt, r.failedField = at.UTC(), key.Str
		case !failed && successWords.anyOf(name) && at.After(r.succeededAt):
			r.succeededAt = at
		case revision && failed:
			r.failedRevision = value.Int()
		case revision && (name[0] == "current" || successWords.anyOf(name)):
			r.currentRevision = value.Int()
		}
		return true
	})
	return r
}

// overcome reports whether a success has followed the last failure.
func (r record) overcome() bool {
	return !r.failedAt.IsZero() && r.succeededAt.After(r.failedAt) ||
		r.failedRevision > 0 && r.currentRevision >= r.failedRevision
}

// standing reports whether the last failure has followed the last success.
func (r record) standing() bool {
	return !r.succeededAt.IsZero() && r.failedAt.After(r.succeededAt) ||
		r.currentRevision > 0 && r.failedRevision > r.currentRevision
}
