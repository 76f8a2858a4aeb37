package dump

import (
	"slices"
	"strings"
	"time"
	"unique"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// entry is what stays unpacked of an object in the snapshot: enough to choose
// between its versions, and to tie logs and views to it.
type entry struct {
	observation.Ref
	version uint64
	// at is the latest time in the object, and file where it was found.
	at   time.Time
	file *scroll
	// serial is the position of its newest state in the spool of states.
	serial int
	// state is kept for the first maxKeptStates objects only. It serves pastes and
	// -w streams, which are small.
	state *observation.Object

	// family names the workload that it belongs to, if it is a pod or a workload.
	family string
	// container is the one that is failing, or else the one that kubectl would choose.
	container string

	isPod, partial, gone bool
	// troubled means that someone would want to look at its log. detailed means that more
	// is known of it than a table row shows.
	troubled, detailed bool
	// streamed says that its states are in a timeline too.
	streamed bool
}

const maxKeptStates = 10_000

var workloadKinds = []string{"Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "ReplicaSet"}

// summarise notes what the entry keeps of a state.
func (e *entry) summarise(o *observation.Object) {
	e.Ref = observation.Ref{
		APIVersion: intern(o.APIVersion), Kind: intern(o.Kind), Namespace: intern(o.Namespace), Name: o.Name,
	}
	e.isPod, e.partial = o.Pod != nil, o.Partial
	if !e.isPod && !slices.Contains(workloadKinds, o.Kind) {
		return
	}
	containers := containersOf(o)
	e.family, e.troubled = intern(family(o)), troubled(o)
	e.detailed = !o.Partial || len(containers) > 0 && containers[0].Image != ""
	if i := slices.IndexFunc(containers, func(c observation.Container) bool { return !c.Init }); i >= 0 {
		e.container = intern(containers[i].Name)
	}
	if e.isPod {
		if i := slices.IndexFunc(o.Pod.Statuses, ailing); i >= 0 {
			e.container = intern(o.Pod.Statuses[i].Name)
		}
	}
}

func intern(text string) string { return unique.Make(text).Value() }

func containersOf(o *observation.Object) []observation.Container {
	switch {
	case o == nil:
	case o.Pod != nil:
		return o.Pod.Spec.Containers
	case o.Template != nil:
		return o.Template.Spec.Containers
	}
	return nil
}

func family(o *observation.Object) string {
	name := o.Name
	if o.Pod != nil && len(o.Owners) > 0 {
		name = o.Owners[0].Name
	}
	name = generatedSuffix.ReplaceAllString(name, "")
	return o.Namespace + "/" + strings.TrimSuffix(name, "-"+o.Labels.Get("pod-template-hash"))
}

func troubled(o *observation.Object) bool {
	if o.Pod == nil {
		return o.Condition("Available").False() || o.Condition("Failed").True() ||
			o.Get("status.unavailableReplicas").Int() > 0 || o.Get("status.failed").Int() > 0
	}
	return o.Pod.Phase != "Succeeded" && slices.ContainsFunc(o.Pod.Statuses, ailing)
}

// ailing reports whether a container has run, and is not well.
func ailing(c observation.ContainerStatus) bool {
	if c.Ended != nil {
		return c.Ended.ExitCode != 0 || c.Restarts > 0 && !c.Ready
	}
	return !c.Ready && (c.Restarts > 0 || c.Last != nil || c.Waiting == "" || c.Waiting == "CrashLoopBackOff")
}

// merit ranks the objects of one workload as the owner of a log.
func (e *entry) merit() int {
	score := 0
	for _, good := range []bool{e.troubled, e.isPod, e.detailed} {
		if score *= 2; good {
			score++
		}
	}
	return score
}

// defaultContainer is the one that `kubectl logs` picks silently, if the pod names one.
func (e *entry) defaultContainer() string {
	if e.state == nil {
		return ""
	}
	return e.state.Annotations.Get("kubectl.kubernetes.io/default-container")
}

// containerFor is the container whose log a file of that name holds.
func (e *entry) containerFor(fileName string) string {
	isSeparator := func(r rune) bool { return !isNameRune(r) || r == '.' }
	words := strings.FieldsFunc(strings.Replace(fileName, e.Name, "_", 1), isSeparator)
	for _, c := range containersOf(e.state) {
		namesIt := func(word string) bool { return strings.TrimSuffix(strings.Trim(word, "-"), "-previous") == c.Name }
		if slices.ContainsFunc(words, namesIt) {
			return c.Name
		}
	}
	return e.container
}
