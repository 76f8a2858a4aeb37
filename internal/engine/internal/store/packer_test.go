package store

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// Only the first is as Kubernetes writes one, and the others must come back as they were too.
var uids = []string{"495f6367-274d-4c97-86cb-%012x", "495F6367-274D-4C97-86CB-%012X", "%0200d"}

func quietObjects(i int) []*observation.Object {
	name, created := fmt.Sprint("web-", i), epoch.Add(time.Duration(i)*time.Second)
	labels := map[string]string{"app": fmt.Sprint("web-", i/50)}
	template := &observation.Template{Labels: observation.PairsOf(labels), Spec: &observation.PodSpec{
		Hash: uint64(i/50 + 1), Containers: []observation.Container{{Name: "app", Image: labels["app"]}},
	}}
	return []*observation.Object{
		{Ref: ref("Deployment", name), UID: name, Created: created, Template: template, Body: `{"spec":{"note":"<&> é"}}`},
		{Ref: ref("Job", name), Labels: observation.PairsOf(labels), Template: template, Conditions: []observation.Condition{{Type: "Complete", Since: created}}},
		{
			Ref: ref("Pod", name), UID: fmt.Sprintf(uids[i%len(uids)], i), Created: created, Labels: observation.PairsOf(labels), Owners: []observation.Ref{ref("DaemonSet", "web")},
			Conditions: justReady, Pod: &observation.Pod{Node: name, IP: fmt.Sprint("10.0.0.", i), Phase: "Running", Spec: template.Spec},
		},
		{
			Ref: ref("Pod", name+"-crashing"), Created: created, Labels: observation.PairsOf(labels),
			Owners: []observation.Ref{ref("DaemonSet", "web")}, Conditions: []observation.Condition{{Type: "Ready", Status: "False"}},
			Pod: &observation.Pod{
				IP: []string{"", "fd00::1", "::ffff:10.0.0.1"}[i%3], Phase: "Running", Spec: template.Spec,
				Statuses: []observation.ContainerStatus{{Name: "app", Restarts: int32(i)}},
			},
		},
	}
}

func TestPackedObjectsComeBackWhole(t *testing.T) {
	const count = 200 // enough to fill the dictionaries
	w := New()
	w.KeepUnpacked(1)
	for i := range count {
		for _, o := range quietObjects(i) {
			w.Observe(observation.Observation{State: o})
		}
	}
	for i := range count - 1 {
		for _, o := range quietObjects(i) {
			e := w.Find(o.Ref)
			require.Nil(t, e.object, "%s is not packed", e)
			assert.Equal(t, o.Labels, e.Labels())
			assert.Equal(t, o.Conditions, e.Conditions())
			if o.Pod != nil {
				assert.Equal(t, []any{o.Created, o.Pod.Node, o.Pod.Statuses}, []any{e.Created(), e.NodeName(), e.Statuses()})
				require.Nil(t, e.object, "%s was unpacked to answer that", e)
			}
			assert.Equal(t, o, e.Object())
		}
	}
	first, last := w.Find(ref("Job", "web-0")), w.Find(ref("Job", "web-199"))
	assert.Less(t, last.packedLength, first.packedLength/2, "the later ones are compressed")
	assert.Zero(t, *noTies, "every entry without ties shares it")
	assert.Same(t, w.Find(ref("Pod", "web-1")).family, w.Find(ref("Pod", "web-2-crashing")).family)
}
