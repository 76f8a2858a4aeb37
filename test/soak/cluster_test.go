//go:build soak

package soak

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/slim"
	"github.com/rootspan/rootspan/internal/wire"
)

// cluster has one fault after another, each in a namespace of its own that is deleted in the end.
type cluster struct {
	t         *testing.T
	collector *collector
	name      string
	slimmer   *slim.Slimmer
	encoder   *wire.Encoder
	began     time.Time
	objects   []observation.Ref
	writes    int
}

func newCluster(t *testing.T, to *collector, name string) *cluster {
	c := &cluster{t: t, collector: to, name: name, slimmer: slim.New(nil), encoder: wire.NewEncoder(wire.Origin{Cluster: name, Source: "receiver", Epoch: 1})}
	c.cover(observation.Coverage{Status: observation.Synced})
	return c
}

func (c *cluster) send(seen ...observation.Observation) {
	require.NoError(c.t, c.collector.ConsumeLogs(c.t.Context(), c.encoder.Encode(seen)))
}

func (c *cluster) cover(coverage observation.Coverage) {
	c.send(observation.Observation{Time: time.Now(), Coverage: &coverage})
}

func (c *cluster) namespace() string { return fmt.Sprint("team-", c.began.Unix()) }

// apply takes the rest of an object as YAML, in which NOW is the present.
func (c *cluster) apply(apiVersion, kind, metadata, rest string) observation.Ref {
	ref := observation.Ref{APIVersion: apiVersion, Kind: kind, Namespace: c.namespace(), Name: fmt.Sprint("app-", c.began.Unix())}
	text := fmt.Sprintf(`{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: %s, creationTimestamp: %q, %s}, %s}`,
		apiVersion, kind, ref.Namespace, ref.Name, c.began.Add(-time.Hour).Format(time.RFC3339), metadata, rest)
	var object map[string]any
	require.NoError(c.t, yaml.Unmarshal([]byte(strings.ReplaceAll(text, "NOW", `"`+time.Now().Format(time.RFC3339)+`"`)), &object))
	c.send(c.slimmer.Object(time.Now(), object)...)
	c.objects = append(c.objects, ref)
	return ref
}

// live plays one step, and begins anew once the period is over.
func (c *cluster) live(period time.Duration) {
	c.cover(observation.Coverage{Status: observation.Alive, ValidFor: 2 * step})
	if time.Since(c.began) >= period {
		for _, ref := range c.objects {
			c.send(c.slimmer.Deleted(time.Now(), ref, "")...)
		}
		c.cover(observation.Coverage{Status: observation.Restored, Subject: c.namespace()})
		c.began, c.objects = time.Now(), nil
		c.cover(observation.Coverage{Status: observation.Forbidden, Subject: c.namespace(), Kind: "Gadget"})
		c.crash()
	}
	c.writes++
	writer := []string{"red", "green"}[c.writes%2]
	c.apply("example.com/v1", "Widget", fmt.Sprintf(`managedFields: [{manager: %s, time: NOW, fieldsV1: {"f:spec": {"f:size": {}}}}]`, writer), fmt.Sprintf("spec: {size: %d}", c.writes%2))
}

// crash has the log come from an agent on a new node.
func (c *cluster) crash() {
	pod := c.apply("v1", "Pod", "labels: {app: "+c.namespace()+"}", fmt.Sprintf(`spec: {nodeName: node-%[1]s, containers: [{name: app, image: "registry.example.com/%[1]s:1"}]},
status: {phase: Running, containerStatuses: [{name: app, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}},
  lastState: {terminated: {exitCode: 1, startedAt: NOW, finishedAt: NOW}}}]}`, c.namespace()))
	now := time.Now()
	c.send(observation.Observation{Time: now, Event: &observation.Event{
		Name: pod.Name, Object: pod, Warning: true, Reason: "BackOff", Message: "Back-off restarting failed container", First: now, Last: now, Count: 5,
	}})
	log := observation.Observation{Time: now, Log: &observation.Log{
		Object: pod, Container: "app", Previous: true, Text: fmt.Sprintf("fatal: dial tcp db.%s.example.net:5432: connect: connection refused\n", pod.Namespace),
	}}
	logs := wire.NewEncoder(wire.Origin{Cluster: c.name, Source: "agent/node-" + pod.Namespace, Epoch: 1}).Encode([]observation.Observation{log})
	require.NoError(c.t, c.collector.ConsumeLogs(c.t.Context(), logs))
}
