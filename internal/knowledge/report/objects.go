package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

const (
	kindWord  = `(?P<kind>[A-Z][A-Za-z]+)`
	nameWord  = `(?P<name>[a-z0-9][-a-z0-9.]*[a-z0-9])`
	spaceWord = `(?P<namespace>[-a-z0-9]*)`
	quote     = `\\*"`
)

// inErrors are the ways in which Kubernetes and its installers name the object that an error is about.
var inErrors = compile(
	kindWord+`(?:\.(?P<group>[a-z0-9.]+))? `+quote+nameWord+quote+
		`(?: in namespace `+quote+spaceWord+quote+`)? (?:is invalid|exists and cannot)`,
	`cannot patch `+quote+nameWord+quote+` with kind `+kindWord,
	`kind: `+kindWord+`, namespace: `+spaceWord+`, name: `+nameWord,
	`evicting (?P<kind>pod)s?[/ ]`+quote+nameWord+quote+`(?: -n `+quote+spaceWord+`)?`,
	`(?:sandbox k8s_|pod[=: ]+(?:`+quote+`)?)`+nameWord+`_`+spaceWord+`[_(]`,
	`\bpod=`+quote+spaceWord+`/`+nameWord,
	`event for `+nameWord+`: \{kubelet`,
	`(?P<maker>pods) `+quote+nameWord+`-`+quote+` is forbidden`,
	`Error creating: pods `+quote+nameWord+quote+` is forbidden`,
	`syncing (?P<claim>claim) `+quote+spaceWord+`/`+nameWord,
)

// inProse are the ways in which people name one, besides a command.
var inProse = compile(
	`(?i:\b(?P<kind>deployment|statefulset|daemonset|cronjob|pod))(?:\.apps)?/`+nameWord+`(?:[^-a-z0-9./]|$)`,
	`\bkubectl (?:get|describe) `+
		`(?P<kind>apiservice|service|svc|pvc|node|ingress|job|deploy(?:ment)?|statefulset|daemonset) `+nameWord,
	`\b(?P<name>[a-z][-a-z0-9]*[a-z]-\d) pod\b`,
	`(?:^|[\s\x60"'(*])(?P<name>[a-z][-a-z0-9]*-[bcdfghjklmnpqrstvwxz0-9]{8,10}-[a-z0-9]{5})\b`,
	`\b(?i:(?P<kind>deployment|statefulset|daemonset|cronjob|job|pod|ingress)) `+
		`(?:["\x60]`+nameWord+`["\x60]|(?P<name>[a-z0-9]+(?:-[a-z0-9]+){2,})\b)`,
	`\b`+kindWord+`/`+nameWord+`.*(?:False|Error)`,
	`(?:^|\s|\x60)(?P<name>[a-z][-a-z0-9]*-(?:\d|[a-z0-9]{5}))\s+\d/\d\s`,
	`(?:\x60|\b[Pp]od )(?P<name>[a-z][-a-z0-9]*[a-z]-\d)(?:[\x60\s,]|$)`,
)

func compile(patterns ...string) (all []*regex.Regexp) {
	for _, pattern := range patterns {
		all = append(all, regex.New(pattern))
	}
	return all
}

// NamedIn returns the object that an error says it is about, or zero.
func NamedIn(message string) observation.Ref {
	for _, form := range inErrors {
		if found := form.FindStringSubmatch(message); found != nil {
			return refOf(form, found)
		}
	}
	return observation.Ref{}
}

func refOf(form *regex.Regexp, found []string) observation.Ref {
	groups := map[string]string{}
	for i, name := range form.Std().SubexpNames() {
		groups[name] = cmp.Or(groups[name], found[i])
	}
	kind := strings.TrimSuffix(groups["kind"]+"."+groups["group"], ".")
	switch {
	case groups["claim"] != "":
		kind = "PersistentVolumeClaim"
	case groups["maker"] != "":
		return makerOf(groups["name"])
	}
	return object(kinds.KindOf(cmp.Or(kind, "Pod")), groups["namespace"], groups["name"])
}

// makerOf returns the workload whose pods' names have a prefix. Only a Deployment's pod names show its kind.
func makerOf(prefix string) observation.Ref {
	if ref := object(kinds.KindOf("Pod"), "", prefix+"-bcdfg"); ref.Kind != "Pod" {
		return ref
	}
	return object(kinds.Kind{Name: AnyKind}, "", prefix)
}

// AnyKind stands for a kind that the text does not give.
const AnyKind = "Object"

func object(kind kinds.Kind, namespace, name string) observation.Ref {
	if namespace == "" && !kind.ClusterScoped {
		namespace = "default"
	}
	return WorkloadOf(observation.Ref{APIVersion: kind.APIVersion, Kind: kind.Name, Namespace: namespace, Name: name})
}

// WorkloadOf returns a pod's Deployment, where its name gives that away, and any other object as it is.
func WorkloadOf(ref observation.Ref) observation.Ref {
	if replicaSet, hash := kinds.ReplicaSetOf(ref.Name); ref.Kind == "Pod" && hash != "" {
		ref.APIVersion, ref.Kind, ref.Name = "apps/v1", "Deployment", strings.TrimSuffix(replicaSet, "-"+hash)
	}
	return ref
}

var (
	unwell        = regex.New(`BackOff|Error|Pending|OOMKilled|\s0/\d\s`)
	well          = regex.New(`\s[1-9]/\d\s+Running|Completed`)
	rowsNamespace = regex.New(`^\W?([a-z][-a-z0-9]*)\s{2,}[a-z]\S+\s+\d/\d\s`)
)

// subjectOf returns the object that a text names more than any other. A line that shows it unwell counts for more, and
// one that shows it well for nothing.
func subjectOf(text string) observation.Ref {
	counts, refs := map[string]int{}, map[string]observation.Ref{}
	for line := range strings.Lines(text) {
		weight := 1
		if unwell.MatchString(line) {
			weight = 3
		} else if well.MatchString(line) {
			continue
		}
		for _, ref := range namedOn(line) {
			key := ref.Kind + "/" + ref.Name
			counts[key] += weight
			if refs[key].Name == "" || ref.Namespace != "default" {
				refs[key] = ref
			}
		}
	}
	ranked := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return counts[b] - counts[a] })
	if len(ranked) == 0 || len(ranked) > 1 && counts[ranked[0]] == counts[ranked[1]] {
		return observation.Ref{}
	}
	return refs[ranked[0]]
}

func namedOn(line string) (refs []observation.Ref) {
	command, isCommand := kinds.ParseCommand(line)
	if !isCommand {
		command, isCommand = kinds.CommandIn(line)
	}
	kind, name := command.Target()
	if isCommand && command.Is("describe", "logs", "get") && kind.Name != "" && kinds.IsName(name) {
		return []observation.Ref{object(kind, command.Flag("namespace"), name)}
	}
	for _, form := range inProse {
		for _, found := range form.FindAllStringSubmatch(line, -1) {
			ref := refOf(form, found)
			if row := rowsNamespace.FindStringSubmatch(line); row != nil {
				ref.Namespace = row[1]
			}
			refs = append(refs, ref)
		}
		if len(refs) > 0 {
			break
		}
	}
	return refs
}
