package blame

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

var (
	// startUpTaint is one that an agent lifts once it runs on the node.
	startUpTaint = regexp.MustCompile(`([\w.-]+)/(?:agent-not-ready|not-ready|uninitialized|[\w-]*not-?ready)\b`)
	device       = regexp.MustCompile(`Insufficient ([\w.-]+)/`)
)

// nodeAgent blames the agent that should lift a new node's taint, or advertise its devices.
func nodeAgent(g *graph, f *finding) ([]*finding, string) {
	if f.Stage != detect.Scheduling {
		return nil, ""
	}
	var words []string
	through := "the taint that it should lift"
	if found := device.FindStringSubmatch(f.Message); found != nil {
		words, through = store.DistinctiveWords(found[1]), "the devices that it should advertise"
	} else if class, _ := f.Facts["device_class"].(string); class != "" {
		words, through = store.DistinctiveWords(class), "the devices that it should advertise"
	} else if found := startUpTaint.FindStringSubmatch(f.Message + " " + f.Why); found != nil && is(f, diagnosis.PlacementConstraints) {
		words = store.DistinctiveWords(strings.NewReplacer("node.", "", "cloudprovider", "cloud").Replace(found[1]))
	}
	if len(words) == 0 {
		return nil, ""
	}
	agents := g.byKind["DaemonSet"]
	if slices.Contains(words, "cloud") {
		agents = slices.Concat(agents, g.inSpace["kube-system"])
	}
	return where(agents, func(agent *finding) bool {
		onNodes := agent.Root.Kind == "DaemonSet" || strings.Contains(agent.Root.Name, "controller")
		return onNodes && agent.Stage != detect.Scheduling && 2*store.Likeness(agent.Subject, words) >= len(words)
	}), through
}

// migration blames the Job that should have brought the database's schema up to date.
func migration(g *graph, f *finding) ([]*finding, string) {
	waits := f.IsVague() && strings.Contains(strings.ToLower(f.Message+f.Container), "migrat")
	if f.Stage != detect.Running || f.Cause != "version_mismatch.schema" && !waits {
		return nil, ""
	}
	return where(g.inSpace[f.Root.Namespace], func(job *finding) bool {
		return job.Root.Kind == "Job" && job.Subject != f.Subject && slices.ContainsFunc(phrase.Words(job.Root.Name), func(word string) bool {
			return strings.HasPrefix(word, "migrat") || slices.Contains([]string{"schema", "db", "database", "flyway", "liquibase"}, word)
		})
	}), "the migration that has not run"
}

// drain blames the budget that keeps a node, or the machine behind it, from going.
func drain(g *graph, f *finding) ([]*finding, string) {
	if f.Stage != detect.Terminating && !is(f, diagnosis.DisruptionBudget) || f.Root.Kind == "PodDisruptionBudget" {
		return nil, ""
	}
	nodes := []string{f.Root.Name}
	if f.Subject != nil {
		nodes = append(nodes, f.Subject.Get("status.nodeName").Str, f.Subject.Get("status.nodeRef.name").Str)
	}
	return where(g.byKind["PodDisruptionBudget"], func(budget *finding) bool {
		node, _ := budget.Facts["node"].(string)
		return node != "" && slices.Contains(nodes, node) || is(f, diagnosis.DisruptionBudget)
	}), "the drain of its node"
}

// instances blames the objects that keep their definition from going.
func instances(g *graph, f *finding) ([]*finding, string) {
	if f.Root.Kind != "CustomResourceDefinition" || f.Stage != detect.Terminating {
		return nil, ""
	}
	return where(g.byKind[f.Subject.Get("spec.names.kind").Str], func(other *finding) bool { return other.Stage == detect.Terminating }), "an object of its kind"
}

// reloaded blames a loop in a workload's configuration for the rollouts that follow each write.
func reloaded(g *graph, f *finding) ([]*finding, string) {
	if field, _ := f.Facts["field"].(string); !isLoop(f) || f.Subject == nil || !strings.HasPrefix(field, "spec.template.") {
		return nil, ""
	}
	var loops []*finding
	for _, source := range writer.Configuration(g.Store, f.Subject) {
		loops = append(loops, where(g.on(source), isLoop)...)
	}
	return loops, "a restart for each change"
}
