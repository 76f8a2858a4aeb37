package health

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// partConditions reads the conditions of a listener, a parent or the like.
func (r *fieldReader) partConditions(path string, list gjson.Result) {
	var conditions []observation.Condition
	add := func(key, item gjson.Result) bool {
		conditions = append(conditions, observation.Condition{
			Type: cmp.Or(item.Get("type").Str, key.Str), Status: statusOf(item.Get("status")),
			Reason: item.Get("reason").Str, Message: item.Get("message").Str, Since: timeIn(item),
		})
		return true
	}
	if list.Get("type").Exists() {
		add(gjson.Result{}, list)
	} else {
		list.ForEach(add)
	}
	v := readConditions(conditions, setting{conditions: list, succeeded: r.succeeded}).Verdict
	if v.State == Failed || !r.ready && v.State != Paused && (!r.well || v.State == Healthy) {
		// A listener is "invalid" until its certificate has been issued, so no part's failure is final.
		v.Signal, v.Final = path+" has "+v.Signal, false
		r.note(v)
	}
}

// oddConditions reads the object's own conditions where they are a map by type, or a log of states with no types.
func (r *fieldReader) oddConditions(path string, list gjson.Result) {
	if list.IsObject() {
		r.partConditions(path, list)
		return
	}
	items := list.Array()
	if len(items) == 0 || list.Get("#.type|#").Int() > 0 || r.running {
		return
	}
	latest := items[0]
	for _, item := range items {
		if !timeIn(item).Before(timeIn(latest)) {
			latest = item
		}
	}
	r.walk(path, latest, 1)
}

func statusOf(status gjson.Result) string {
	switch text := status.String(); strings.ToLower(text) {
	case "true":
		return "True"
	case "false":
		return "False"
	default:
		return text
	}
}
