package engine_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/test/truth"
)

func TestBrokenNeighboursChangeNoVerdict(t *testing.T) {
	eachCase(t, func(t *testing.T, c incidentCase, random *rand.Rand) {
		alone := baseline(t, c)
		var violations []string
		for _, namespace := range troubledNamespaces(c, alone) {
			n := newNeighbours(t, c, namespace, onsetOf(c, alone), random)
			last := len(c.observations) - 1
			crowded := slices.Concat(c.observations[:last], n.observed, c.observations[last:])
			found := n.violations(alone, replay(t, crowded, c.Now).Diagnoses)
			logWhy(t, found, crowded, c.Now)
			violations = append(violations, found...)
		}
		expectNone(t, violations)
	})
}

// troubledNamespaces returns those of the roots and the symptoms, or else one that the case has.
func troubledNamespaces(c incidentCase, diagnoses []diagnosis.Diagnosis) []string {
	namespaces := map[string]bool{}
	for _, d := range diagnoses {
		namespaces[d.Root.Namespace] = true
		for _, s := range d.Symptoms {
			namespaces[s.Object.Namespace] = true
		}
	}
	if delete(namespaces, ""); len(namespaces) > 0 {
		return slices.Sorted(maps.Keys(namespaces))
	}
	for _, o := range slices.Backward(c.observations) {
		if o.State != nil && o.State.Namespace != "" {
			return []string{o.State.Namespace}
		}
	}
	return []string{"default"}
}

// onsetOf is when the case's first fault began, or a while ago where it has none.
func onsetOf(c incidentCase, diagnoses []diagnosis.Diagnosis) time.Time {
	if len(diagnoses) == 0 || diagnoses[0].Since.IsZero() {
		return c.Now.Add(-20 * time.Minute)
	}
	return diagnoses[0].Since
}

// neighbours are objects with faults clearly their own, whose names suggest that others depend on them.
type neighbours struct {
	*cluster
	namespace string
	nodes     []string
	onset     time.Time
	random    *rand.Rand
	taken     map[string]bool
	faults    []truth.Fault
}

func newNeighbours(t *testing.T, c incidentCase, namespace string, onset time.Time, random *rand.Rand) *neighbours {
	n := &neighbours{cluster: newCluster(t, c.Now), namespace: namespace, nodes: workingNodes(c), onset: onset, random: random, taken: map[string]bool{}}
	for _, o := range c.observations {
		if o.State != nil {
			n.taken[o.State.Name] = true
		}
	}
	n.crashing("DaemonSet", "netdata", "netdata/netdata:v2.1.0", "Error", "panic: assignment to entry in nil map", diagnosis.Panic)
	n.crashing("Deployment", "dns-exporter", "example.com/dns-exporter:0.4", "OOMKilled", "", diagnosis.OutOfMemory)
	n.crashing("Deployment", "widget-operator", "example.com/widget-operator:1.2", "OOMKilled", "", diagnosis.OutOfMemory)
	n.crashing("StatefulSet", "postgres-replica", "example.com/reporting:7", "Error", "exec /app/start: exec format error", diagnosis.WrongArchitecture)
	n.missingImage("webhook-proxy")
	n.failedJob("db-backup")
	n.failedNodeClaim("gpu-x7k2p")
	n.failedCustomObject("network-gateway")
	for i := range n.observed {
		n.observed[i].Time = time.Time{}
	}
	return n
}

// workingNodes returns the nodes on which a pod can fail for reasons of its own.
func workingNodes(c incidentCase) []string {
	working := map[string]bool{}
	for _, o := range c.observations {
		switch s := o.State; {
		case s != nil && s.Kind == "Node":
			working[s.Name] = s.Condition("Ready").True() && !isAbout(c, s.Ref)
		case o.Gone != nil && o.Gone.Kind == "Node":
			working[o.Gone.Name] = false
		}
	}
	maps.DeleteFunc(working, func(_ string, works bool) bool { return !works })
	if len(working) == 0 {
		return []string{"spare-node"}
	}
	return slices.Sorted(maps.Keys(working))
}

// began is a time within half a minute of the onset, but long enough ago for a grace period to be over.
func (n *neighbours) began(grace time.Duration) string {
	age := n.now.Sub(n.onset) + time.Duration(n.random.IntN(60)-30)*time.Second
	return fmt.Sprintf("@%ds", int(max(age, grace).Seconds()))
}

// add expects a diagnosis of its own for a neighbour. It returns a name that the case does not use.
func (n *neighbours) add(kind, namespace, name string, cause diagnosis.Cause) string {
	for n.taken[name] {
		name += "2"
	}
	n.faults = append(n.faults, truth.Fault{Root: []string{kind + "/" + namespace + "/" + name}, Cause: []string{string(cause)}})
	return name
}

func (n *neighbours) pod(apiVersion, kind, owner, suffix, node, began, spec, status string) {
	n.apply("Pod", n.namespace+"/"+owner+"-"+suffix,
		fmt.Sprintf(`creationTimestamp: %s, generateName: %s-, labels: {neighbour: %[2]s}, ownerReferences: [{apiVersion: %s, kind: %s, name: %[2]s, controller: true}]`, began, owner, apiVersion, kind),
		fmt.Sprintf(`spec: {nodeName: %q, %s}, status: {%s}`, node, spec, status))
}

func (n *neighbours) anyNode() string { return n.nodes[n.random.IntN(len(n.nodes))] }

func (n *neighbours) workload(kind, name, image, began, status, log string) {
	nodes, spec := []string{n.anyNode()}, fmt.Sprintf(`containers: [{name: app, image: %q, resources: {limits: {memory: 64Mi}, requests: {memory: "0"}}}]`, image)
	if kind == "DaemonSet" {
		nodes, spec = n.nodes, spec+", hostNetwork: true"
	}
	n.apply("apps/v1/"+kind, n.namespace+"/"+name, "creationTimestamp: "+began,
		fmt.Sprintf(`spec: {replicas: %d, template: {metadata: {labels: {neighbour: %s}}, spec: {%s}}}, status: {replicas: %[1]d, desiredNumberScheduled: %[1]d}`, len(nodes), name, spec))
	for i, node := range nodes {
		n.pod("apps/v1", kind, name, fmt.Sprint(i), node, began, spec, status)
		if log != "" {
			n.log(fmt.Sprintf("%s/%s-%d", n.namespace, name, i), true, log)
		}
	}
}

func (n *neighbours) crashing(kind, name, image, reason, log string, cause diagnosis.Cause) {
	began, code := n.began(time.Minute), map[string]int{"Error": 2, "OOMKilled": 137}[reason]
	status := strings.Replace(crashing(6, code, reason), "@2s", began, 1)
	n.workload(kind, n.add(kind, n.namespace, name, cause), image, began, status, log)
}

func (n *neighbours) missingImage(name string) {
	began, image := n.began(2*time.Minute), "images.example.org/"+name+":9.9"
	status := strings.Replace(waiting("ErrImagePull", fmt.Sprintf(`rpc error: code = NotFound desc = failed to pull and unpack image %q: not found`, image)), "@30m", began, 1)
	n.workload("Deployment", n.add("Deployment", n.namespace, name, diagnosis.ImageNotFound), image, began, status, "")
}

func (n *neighbours) failedJob(name string) {
	name = n.add("Job", n.namespace, name, diagnosis.DiskFull)
	began, spec := n.began(time.Minute), `restartPolicy: Never, containers: [{name: app, image: "example.com/backup:3"}]`
	n.apply("batch/v1/Job", n.namespace+"/"+name, "creationTimestamp: "+began, fmt.Sprintf(`spec: {backoffLimit: 0, template: {spec: {%s}}},
		status: {failed: 1, startTime: %s, conditions: [{type: Failed, status: "True", reason: BackoffLimitExceeded, lastTransitionTime: @10s}]}`, spec, began))
	n.pod("batch/v1", "Job", name, "x7k2p", n.anyNode(), began, spec,
		fmt.Sprintf(`phase: Failed, containerStatuses: [{name: app, state: {terminated: {exitCode: 1, reason: Error, startedAt: %s, finishedAt: @10s}}}]`, began))
	n.logOf(n.namespace+"/"+name+"-x7k2p", "app", "tar: /backup/dump.tar: Cannot write: No space left on device")
}

func (n *neighbours) failedNodeClaim(name string) {
	began := n.began(16 * time.Minute)
	n.apply("karpenter.sh/v1/NodeClaim", n.add("NodeClaim", "", name, diagnosis.QuotaExceeded), "creationTimestamp: "+began, fmt.Sprintf(
		`spec: {taints: [{key: example.com/reserved, value: training, effect: NoSchedule}]},
		status: {conditions: [{type: Launched, status: "False", reason: LaunchFailed, message: %q, lastTransitionTime: %s}, {type: Ready, status: "False", message: %[1]q, lastTransitionTime: %[2]s}]}`,
		"creating instance, VcpuLimitExceeded: You have requested more vCPU capacity than your current vCPU limit of 0 allows", began))
}

func (n *neighbours) failedCustomObject(name string) {
	began := n.began(16 * time.Minute)
	n.apply("tunnels.example.org/v1/Tunnel", n.namespace+"/"+n.add("Tunnel", n.namespace, name, diagnosis.InvalidSpec), "creationTimestamp: "+began, fmt.Sprintf(
		`spec: {mtu: -1}, status: {conditions: [{type: Ready, status: "False", reason: ReconcileError, message: %q, lastTransitionTime: %s}]}`,
		`Tunnel.tunnels.example.org "`+name+`" is invalid: spec.mtu: Invalid value: -1: must be greater than 0`, began))
}

// violations lists the neighbours without a diagnosis of their own, and what has changed in the others.
func (n *neighbours) violations(alone, crowded []diagnosis.Diagnosis) (found []string) {
	for _, fault := range n.faults {
		i := slices.IndexFunc(crowded, func(d diagnosis.Diagnosis) bool {
			return d.Pages() && truth.Among(d.Root, fault.Root) && string(d.Cause.Base()) == fault.Cause[0]
		})
		if i < 0 {
			found = append(found, "no "+fault.Cause[0]+" at "+fault.Root[0])
			continue
		}
		for _, s := range crowded[i].Symptoms {
			if !strings.HasPrefix(s.Object.Name, crowded[i].Root.Name) {
				found = append(found, fmt.Sprintf("%s is blamed on %s", s.Object, crowded[i].Root))
			}
		}
		crowded = slices.Delete(crowded, i, i+1)
	}
	return append(found, differences(verdicts(alone), verdicts(crowded))...)
}
