package dump

import (
	"strconv"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/nested"
)

// tree is an unstructured object, or a part of one.
type tree = map[string]any

func has(node any, path ...string) bool { return nested.Child(node, path...) != nil }

// branch returns the map at a path, making it where there is none.
func branch(node tree, path ...string) tree {
	for _, key := range path {
		next, ok := node[key].(tree)
		if !ok || next == nil {
			next = tree{}
			node[key] = next
		}
		node = next
	}
	return node
}

// versionOf is the resourceVersion, or 0 where it cannot be compared.
func versionOf(obj tree) uint64 {
	version, _ := strconv.ParseUint(nested.Text(obj, "metadata", "resourceVersion"), 10, 64)
	return version
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// pastKeys name the times that record what happened. Others, such as an
// expiry or a next run, may lie ahead of the dump.
var pastKeys = map[string]bool{
	"creationTimestamp": true, "lastTransitionTime": true, "lastUpdateTime": true, "lastHeartbeatTime": true,
	"lastProbeTime": true, "startTime": true, "startedAt": true, "finishedAt": true, "completionTime": true,
	"lastScheduleTime": true, "lastScaleTime": true, "reconciledAt": true, "lastUpdated": true, "renewTime": true,
	"firstTimestamp": true, "lastTimestamp": true, "eventTime": true, "lastObservedTime": true,
	"deprecatedLastTimestamp": true,
}

// latestIn is the last moment that an object tells of.
func latestIn(obj tree) time.Time {
	latest := latestUnder(obj["status"])
	for key := range obj {
		if pastKeys[key] {
			latest = later(latest, nested.Time(obj, key))
		}
	}
	for _, path := range [][]string{{"metadata", "creationTimestamp"}, {"series", "lastObservedTime"}, {"spec", "renewTime"}} {
		latest = later(latest, nested.Time(obj, path...))
	}
	for _, manager := range nested.List(obj, "metadata", "managedFields") {
		latest = later(latest, nested.Time(manager, "time"))
	}
	// A deletion is stamped with the end of its grace period.
	grace, _ := nested.Child(obj, "metadata", "deletionGracePeriodSeconds").(int64)
	return later(latest, nested.Time(obj, "metadata", "deletionTimestamp").Add(-time.Duration(max(grace, 0))*time.Second))
}

func latestUnder(node any) time.Time {
	var latest time.Time
	switch node := node.(type) {
	case tree:
		for key, value := range node {
			if pastKeys[key] {
				latest = later(latest, nested.Time(value))
			} else {
				latest = later(latest, latestUnder(value))
			}
		}
	case []any:
		for _, item := range node {
			latest = later(latest, latestUnder(item))
		}
	}
	return latest
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
