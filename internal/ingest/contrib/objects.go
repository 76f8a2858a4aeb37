package contrib

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"go.opentelemetry.io/collector/pdata/plog"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// object reads a record of k8s_objects: an object in pull mode, or in watch
// mode a watch event around one.
func (a *Adapter) object(r attributed) ([]observation.Observation, bool) {
	obj := unstructured.Unstructured{Object: r.Body().Map().AsRaw()}
	change, _ := obj.Object["type"].(string)
	inner, isWatch := obj.Object["object"].(map[string]any)
	if isWatch = isWatch && obj.GetKind() == ""; isWatch {
		obj.Object = inner
	}
	ref := observation.Ref{
		APIVersion: obj.GetAPIVersion(), Kind: obj.GetKind(), Namespace: obj.GetNamespace(), Name: obj.GetName(),
	}
	switch {
	case ref.APIVersion == "" || ref.Kind == "" || ref.Name == "":
		return nil, isWatch && change == "BOOKMARK"
	case isWatch && change == "DELETED":
		return a.slimmer.Deleted(r.seen(), ref, string(obj.GetUID())), true
	case isWatch || ref.Kind == "Event":
		return a.slimmer.Object(r.seen(), obj.Object), true
	}
	return append(a.slimmer.Object(r.seen(), obj.Object), a.polled(r.seen(), ref)...), true
}

// poll follows the lists of one kind in pull mode, which reports no deletions.
type poll struct {
	lastSeen map[observation.Ref]time.Time
	interval time.Duration
	swept    time.Time
}

// An object is gone once it has missed this many lists. After one, it may only be late.
const missedLists = 2

// polled notes an object of a list, and reports those that have stopped coming.
func (a *Adapter) polled(at time.Time, ref observation.Ref) []observation.Observation {
	kind := ref.Group() + "/" + ref.Kind
	p := a.polls[kind]
	if p == nil {
		p = &poll{lastSeen: map[observation.Ref]time.Time{}}
		a.polls[kind] = p
	}
	if before := p.lastSeen[ref]; !before.IsZero() && at.Sub(before) >= time.Second {
		p.interval = at.Sub(before)
	}
	p.lastSeen[ref] = at
	if p.interval == 0 || at.Sub(p.swept) < p.interval/2 {
		return nil
	}
	p.swept = at
	var gone []observation.Observation
	for old, seen := range p.lastSeen {
		if at.Sub(seen) > missedLists*p.interval-p.interval/4 {
			delete(p.lastSeen, old)
			gone = append(gone, a.slimmer.Deleted(at, old, "")...)
		}
	}
	slices.SortFunc(gone, func(a, b observation.Observation) int {
		return cmp.Compare(a.Gone.String(), b.Gone.String())
	})
	return gone
}

// goTime is how k8s_events writes an Event's creation time.
const goTime = "2006-01-02 15:04:05.999999999 -0700 MST"

// eventOf puts a record of k8s_events back together.
func eventOf(r attributed) *corev1.Event {
	first, _ := time.Parse(goTime, r.text("k8s.event.start_time"))
	count, _ := strconv.ParseInt(r.text("k8s.event.count"), 10, 32)
	event := &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{Name: r.text("k8s.event.name")},
		InvolvedObject: corev1.ObjectReference{
			APIVersion: r.text("k8s.object.api_version"), Kind: r.text("k8s.object.kind"),
			Namespace: r.text("k8s.namespace.name"), Name: r.text("k8s.object.name"),
			UID: types.UID(r.text("k8s.object.uid")), FieldPath: r.text("k8s.object.fieldpath"),
		},
		Reason:              r.text("k8s.event.reason"),
		Message:             r.Body().AsString(),
		ReportingController: r.text("k8s.event.reporting_controller"),
		FirstTimestamp:      metav1.NewTime(first),
		LastTimestamp:       metav1.NewTime(timeOf(r.Timestamp())),
		Count:               int32(count),
	}
	if r.SeverityNumber() >= plog.SeverityNumberWarn {
		event.Type = corev1.EventTypeWarning
	}
	return event
}
