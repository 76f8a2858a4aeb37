package engine_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rootspan/rootspan/internal/model/observation"
)

func TestLeads(t *testing.T) {
	const widget, deployment = "example.com/v1/Widget", "apps/v1/Deployment"
	managed := func(c *cluster, kind, metadata string, managers ...any) {
		entries := fmt.Sprintf(`managedFields: [{manager: %s, time: %s, fieldsV1: {}}, {manager: %s, time: %s, subresource: %q, fieldsV1: {}}]`, managers...)
		c.apply(kind, "a/thing", entries+metadata, "spec: {}")
	}
	scaledDown := func(c *cluster, over time.Duration) {
		managed(c, deployment, "", "gitops", "@5s", "kube-controller-manager", "@1s", "status")
		c.observe(observation.Observation{Time: c.now, Event: &observation.Event{
			Name: "e", Object: refOf(deployment, "a/thing"), Reason: "ScalingReplicaSet", Message: "Scaled down replica set thing-1 from 2 to 1",
			First: c.now.Add(-over), Last: c.now, Count: 4,
		}})
	}
	for name, row := range map[string]struct {
		play  func(*cluster)
		leads int
	}{
		"two programs have just written it": {func(c *cluster) { managed(c, widget, "", "red", "@5s", "green", "@15s", "") }, 1},
		"one of them did so long ago":       {func(c *cluster) { managed(c, widget, "", "red", "@5s", "green", "@5m", "") }, 0},
		"one of them wrote the status":      {func(c *cluster) { managed(c, widget, "", "red", "@5s", "green", "@4s", "status") }, 0},
		"one of them is a person":           {func(c *cluster) { managed(c, widget, "", "red", "@5s", "kubectl-edit", "@4s", "") }, 0},
		"it has just been created":          {func(c *cluster) { managed(c, widget, ", creationTimestamp: @6s", "red", "@6s", "green", "@5s", "") }, 0},
		"it is scaled down again and again": {func(c *cluster) { scaledDown(c, 45*time.Second) }, 1},
		"it is scaled down now and then":    {func(c *cluster) { scaledDown(c, time.Hour) }, 0},
		"a write was undone": {func(c *cluster) {
			c.wait(time.Minute)
			c.take(widget, "spec.mode", 2, time.Second, turn{"red", "a"}, turn{"green", "b"})
		}, 1},
		"the fight is proven": {func(c *cluster) {
			c.wait(time.Minute)
			c.take(widget, "spec.mode", 3, time.Second, turn{"red", "a"}, turn{"green", "b"})
		}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, epoch)
			row.play(c)
			assert.Len(t, c.engine.Leads(c.now), row.leads)
			assert.Empty(t, c.engine.Leads(c.now.Add(time.Minute)), "a lead lapses when the writes stop")
		})
	}
}
