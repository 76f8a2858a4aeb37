package leaks

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var now = time.Date(2026, 3, 2, 10, 0, 0, 0, time.UTC)

func ago(d time.Duration) string { return now.Add(-d).Format(time.RFC3339) }

func object(apiVersion, kind, name string, meta, rest tree) tree {
	meta["name"], meta["namespace"], meta["uid"] = name, "shop", kind+name
	if meta["creationTimestamp"] == nil {
		meta["creationTimestamp"] = ago(time.Hour)
	}
	rest["apiVersion"], rest["kind"], rest["metadata"] = apiVersion, kind, meta
	return rest
}

func ownedBy(kind, name string) []any {
	return []any{tree{"apiVersion": "apps/v1", "kind": kind, "name": name, "controller": true}}
}

// faultsOfEachKind is how many times each fault is planted for one seed.
const faultsOfEachKind = 6

// writeCluster writes a dump in which every fault holds credentials, and returns its folder.
func writeCluster(t *testing.T, p *planter) string {
	t.Helper()
	dir := t.TempDir()
	write := func(name, text string) {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	var objects []any
	var fights []func(turn int) tree
	for i := range faultsOfEachKind {
		objects = append(objects, p.crashing(fmt.Sprint("logs", i), 1, "")...)
		write(fmt.Sprintf("logs/shop/logs%d-new-a/app.previous.log", i), p.text()+"\n"+p.text()+"\n")
		objects = append(objects, p.crashing(fmt.Sprint("ends", i), 1, p.text())...)
		objects = append(objects, p.crashing(fmt.Sprint("exits", i), 0, "")...)
		objects = append(objects, p.failing(fmt.Sprint("fails", i))...)
		objects = append(objects, p.neverInSync(fmt.Sprint("outside", i))...)
		fights = append(fights, p.fight(fmt.Sprint("fought", i), "spec"), p.fight(fmt.Sprint("config", i), "data"))
	}
	write("cluster.json", encode(tree{"apiVersion": "v1", "kind": "List", "items": objects}))
	var watch strings.Builder
	for turn := range 8 {
		for _, fight := range fights {
			watch.WriteString(encode(tree{"time": timeOfTurn(turn), "type": "MODIFIED", "object": fight(turn)}) + "\n")
		}
	}
	write("watch.jsonl", watch.String())
	return dir
}

// crashing is a Deployment whose pod has crashed since a rollout changed its settings.
func (p *planter) crashing(name string, code int, message string) []any {
	revision := func(suffix, number string, replicas int, age time.Duration, pod tree) tree {
		meta := tree{"ownerReferences": ownedBy("Deployment", name), "creationTimestamp": ago(age), "annotations": tree{"deployment.kubernetes.io/revision": number}}
		return object("apps/v1", "ReplicaSet", name+suffix, meta, tree{"spec": tree{"replicas": replicas, "template": tree{"spec": pod}}})
	}
	pod := tree{"nodeName": "n1", "containers": []any{p.container()}}
	status := tree{
		"phase": "Running", "conditions": []any{tree{"type": "Ready", "status": "False", "lastTransitionTime": ago(20 * time.Minute)}},
		"containerStatuses": []any{tree{
			"name": "app", "restartCount": 9, "state": tree{"waiting": tree{"reason": "CrashLoopBackOff"}},
			"lastState": tree{"terminated": tree{"exitCode": code, "message": message, "startedAt": ago(time.Minute), "finishedAt": ago(time.Minute)}},
		}},
	}
	return []any{
		object("apps/v1", "Deployment", name, tree{}, tree{"spec": tree{"replicas": 1, "template": tree{"spec": pod}}}),
		revision("-old", "1", 0, time.Hour, tree{"containers": []any{p.container()}}), revision("-new", "2", 1, 20*time.Minute, pod),
		object("v1", "Pod", name+"-new-a", tree{"ownerReferences": ownedBy("ReplicaSet", name+"-new"), "creationTimestamp": ago(20 * time.Minute)}, tree{"spec": pod, "status": status}),
	}
}

func event(apiVersion, kind, name, eventType, reason, message string) tree {
	return object("v1", "Event", name+".1", tree{}, tree{
		"involvedObject": tree{"apiVersion": apiVersion, "kind": kind, "namespace": "shop", "name": name},
		"type":           eventType, "reason": reason, "message": message, "count": 30, "firstTimestamp": ago(30 * time.Minute), "lastTimestamp": ago(time.Minute),
	})
}

func (p *planter) failing(name string) []any {
	ready := tree{"type": "Ready", "status": "False", "reason": "ReconcileError", "message": p.text(), "lastTransitionTime": ago(time.Hour)}
	return []any{
		object("example.com/v1", "Widget", name, tree{"annotations": tree{"example.com/login": p.fill("§", p.mixed())}}, tree{"status": tree{"conditions": []any{ready}}}),
		event("example.com/v1", "Widget", name, "Warning", "Failed", p.text()),
	}
}

func (p *planter) neverInSync(name string) []any {
	value := p.field()
	return []any{
		object("db.example.com/v1", "Instance", name, tree{}, tree{"spec": tree{"forProvider": tree{"setup": value()}}, "status": tree{"atProvider": tree{"setup": value()}}}),
		event("db.example.com/v1", "Instance", name, "Normal", "UpdatedExternalResource", "Successfully requested update"),
	}
}

func timeOfTurn(turn int) string { return ago(time.Duration(8-turn) * 10 * time.Second) }

// fight gives the versions of a custom resource's spec, or of a ConfigMap's data, as two writers take turns.
func (p *planter) fight(name, section string) func(turn int) tree {
	value := p.field()
	sides := []any{value(), value()}
	apiVersion, kind := "example.com/v1", "Widget"
	if section == "data" {
		apiVersion, kind = "v1", "ConfigMap"
		for i, side := range sides {
			if _, isText := side.(string); !isText {
				sides[i] = encode(side)
			}
		}
	}
	return func(turn int) tree {
		manager := tree{"manager": fmt.Sprint("operator-", turn%2), "time": timeOfTurn(turn), "fieldsV1": tree{"f:" + section: tree{"f:setup": tree{}}}}
		return object(apiVersion, kind, name, tree{"managedFields": []any{manager}}, tree{section: tree{"setup": sides[turn%2]}})
	}
}
