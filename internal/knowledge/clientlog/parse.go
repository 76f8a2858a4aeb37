package clientlog

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// Bounds on what one log can yield. The last failures are the ones kept.
const (
	maxFailures = 50
	maxObjects  = 50
)

// parser goes through a log once. Each tool has a reader, which sees the lines
// that no reader before it took.
type parser struct {
	failures []Failure

	// texts are the lines without their timestamps, and at the one being read.
	texts []string
	at    int
	now   time.Time

	run     run
	runs    int
	pulumi  pulumiState
	version string
}

// run is what is known of the command that is running.
type run struct {
	command            kinds.Command
	tool, operation    string
	namespace, release string
	// started and timeout are those of its present wait.
	started time.Time
	timeout time.Duration
	// pending is what it last said that it waits for, and detail the line that said so.
	pending []observation.Ref
	detail  string
	// waits has how long Terraform has been at each resource.
	waits map[string]time.Duration
}

// Parse finds the failures in the text of a client's log, in order. A failure
// that a later attempt at the same thing overcame is left out.
func Parse(text string) []Failure {
	p := &parser{}
	var times []time.Time
	for line := range strings.Lines(text) {
		line = lines.Clean(line)
		if _, bare := lines.CutStamp(line); strings.TrimSpace(bare) != "" {
			p.texts, times = append(p.texts, undecorate(bare)), append(times, lines.TimeOf(line))
		}
	}
	readers := []func(string) bool{
		p.command, p.readPulumi, p.readTerraform, p.readKubeadm, p.readOpenShift,
		p.readGitOps, p.readHelm, p.readKubectl,
	}
	for p.at = 0; p.at < len(p.texts); p.at++ {
		if !times[p.at].IsZero() {
			p.now = times[p.at]
		}
		line := p.texts[p.at]
		p.version = cmp.Or(statedVersion(line), p.version)
		for _, read := range readers {
			if line == "" || read(line) {
				break
			}
		}
	}
	version := cmp.Or(p.version, mentionedVersion(text))
	for i := range p.failures {
		p.failures[i].ServerVersion = version
	}
	return p.failures
}

// undecorate removes Terraform's frame and a CI system's marks.
func undecorate(line string) string {
	line = strings.TrimSpace(strings.TrimLeft(strings.TrimSpace(line), "│╷╵"))
	return strings.TrimPrefix(line, "##[error]")
}

// acts reports whether a command changes the cluster or waits for it.
func acts(c kinds.Command) bool {
	switch c.Program {
	case "kubectl":
		return c.Is("wait", "rollout", "apply", "create", "replace", "patch", "delete", "drain")
	case "helm", "helmfile":
		verbs := []string{"install", "upgrade", "rollback", "uninstall", "test", "sync", "apply"}
		return slices.Contains(verbs, c.Verb())
	case "flux", "argocd":
		return c.Verb() != "get" && c.Verb() != "logs"
	}
	return toolNames[c.Program] != ""
}

var toolNames = map[string]string{
	"helm": "Helm", "helmfile": "Helm", "pulumi": "Pulumi",
	"terraform": "Terraform", "tofu": "Terraform", "terragrunt": "Terraform",
	"kubeadm": "kubeadm", "kubectl": "kubectl", "openshift-install": "openshift-install",
	"flux": "Flux", "argocd": "argocd",
}

func (p *parser) command(line string) bool {
	c, ok := kinds.ParseCommand(line)
	// A client's own advice, such as "kubeadm reset", has no prompt and starts no run.
	if !ok || toolNames[c.Program] == "" || p.run.tool == "kubeadm" && strings.HasPrefix(line, "kube") {
		return false
	}
	p.runs++
	p.run = run{command: c, tool: toolNames[c.Program], namespace: c.Flag("namespace"), started: p.now}
	p.run.operation = strings.Join(append([]string{c.Program}, c.Args[:min(len(c.Args), 1)]...), " ")
	p.run.timeout, _ = time.ParseDuration(c.Flag("timeout"))
	switch c.Program {
	case "helm":
		if len(c.Args) > 1 {
			p.helmRelease(c.Verb(), c.Args[1])
		}
	case "kubectl", "flux", "argocd", "openshift-install":
		p.run.operation = strings.Join(append([]string{c.Program}, c.Args[:min(len(c.Args), 4)]...), " ")
	}
	return true
}

// using notes the tool whose line this is, where no command line said so.
func (p *parser) using(tool, operation string) {
	if p.run.tool != tool {
		p.run = run{tool: tool, operation: operation, started: p.now}
	}
}

var timeoutWords = regex.New(`(?i)timed out|timeout|deadline exceeded|progress deadline|exceed context deadline|` +
	`DeadlineExceeded|not healthy after`)

// fail records that the run gave up on line.
func (p *parser) fail(line string, objects ...observation.Ref) *Failure {
	f := Failure{
		Tool: p.run.tool, Operation: p.run.operation, Namespace: p.run.namespace, Release: p.run.release,
		TimedOut: timeoutWords.MatchString(line), Objects: objects, Time: p.now, Line: line, run: p.runs,
	}
	if f.TimedOut {
		f.Detail, f.Waited = p.run.detail, p.run.timeout
		if len(objects) == 0 {
			f.Objects = slices.Clone(p.run.pending)
		}
		if f.Waited == 0 && !p.run.started.IsZero() {
			f.Waited = max(0, p.now.Sub(p.run.started).Round(time.Second))
		}
	}
	f.Objects = f.Objects[:min(len(f.Objects), maxObjects)]
	for _, o := range f.Objects {
		f.Namespace = cmp.Or(f.Namespace, o.Namespace)
	}
	// Another attempt at the same thing replaces the last.
	p.forget(func(old Failure) bool {
		sameThing := old.Tool == f.Tool && old.Operation == f.Operation && old.Namespace == f.Namespace &&
			slices.Equal(old.Objects, f.Objects)
		return sameThing && (old.run != f.run || old.Line == f.Line || len(f.Objects) > 0)
	})
	p.failures = append(p.failures[max(0, len(p.failures)-maxFailures+1):], f)
	return &p.failures[len(p.failures)-1]
}

func (p *parser) forget(overcome func(Failure) bool) {
	p.failures = slices.DeleteFunc(p.failures, overcome)
}

// succeeded forgets the failures of a tool.
func (p *parser) succeeded(tool string) {
	p.forget(func(f Failure) bool { return f.Tool == tool })
}

// waitingFor notes what the run has just said is not ready.
func (p *parser) waitingFor(line string, objects ...observation.Ref) {
	p.run.detail, p.run.pending = line, objects
}

// following returns the lines after this one, up to limit, while they continue it.
func (p *parser) following(limit int, continues func(string) bool) []string {
	rest := p.texts[p.at+1 : min(len(p.texts), p.at+1+limit)]
	if end := slices.IndexFunc(rest, func(line string) bool { return !continues(line) }); end >= 0 {
		return rest[:end]
	}
	return rest
}

// ref names an object as clients do, by any spelling of its kind.
func (p *parser) ref(resource, namespace, name string) observation.Ref {
	kind := kinds.KindOf(resource)
	if inner, bare, qualified := strings.Cut(name, "/"); qualified {
		namespace, name = inner, bare
	}
	namespace = cmp.Or(namespace, p.run.namespace)
	if kind.ClusterScoped {
		namespace = ""
	}
	return observation.Ref{APIVersion: kind.APIVersion, Kind: kind.Name, Namespace: namespace, Name: name}
}

var (
	stated = regex.New(`(?:Server Version: (?:version\.Info\{.*GitVersion:")?|Using Kubernetes version: |\bAPI |` +
		`kubernetes-version[= ])v?(1\.\d+[^\s",]*)`)
	mentioned = regex.New(`(?i)(?:kubernetes|k8s|k3s|minikube|\b(?:eks|aks|gke))` +
		`(?: (?:cluster|server|version))*[ :(=]+v?(1\.[1-9]\d(?:\.\d+)?)\b`)
)

func statedVersion(line string) string {
	if !strings.Contains(line, "1.") {
		return ""
	}
	if m := stated.FindStringSubmatch(line); m != nil {
		return "v" + m[1]
	}
	return ""
}

// mentionedVersion is the first version that prose gives, which in a report is the one that fails.
func mentionedVersion(text string) string {
	if m := mentioned.FindStringSubmatch(text); m != nil {
		return "v" + m[1]
	}
	return ""
}
