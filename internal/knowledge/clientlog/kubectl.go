package clientlog

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

var (
	rolloutWaiting = regex.New(`^Waiting for (?:(deployment|daemon set) "([^"]+)" rollout to finish|` +
		`\d+ pods to be ready|\w+ (?:spec update|rolling update|roll out|to finish))`)
	kubectlDone = regex.New(`^(deployment|daemon set) "([^"]+)" successfully rolled out|` +
		`^([-\w.]+)/(\S+) (?:condition met|created|configured|serverside-applied|patched|drained)$|` +
		`^(?:statefulset rolling update|partitioned roll out) complete`)
	waitTimeout   = regex.New(`^(?:error: )?timed out waiting for the condition on ([-\w.]+)/(\S+)`)
	kubectlFailed = regex.New(`^(?:error: |Error from server|The \w+ "[^"]+" is invalid|` +
		`The connection to the server |Unable to connect to the server)`)
	// ownErrors are those that need no command line to be known as kubectl's.
	ownErrors = regex.New(`error when \w+|progress deadline|` +
		`^error: (?:timed out waiting for the condition|resource mapping not found|unable to recognize)|` +
		`^The |^Unable to connect`)

	kubectlObject = regex.New(`(?P<kind>deployment) "(?P<name>[^"]+)" exceeded|` +
		`^The (?P<kind>\w+) "(?P<name>[^"]+)" is invalid|` +
		`: (?P<kind>[-\w.]+) "(?P<name>[^"]+)" (?:is forbidden|is invalid|already exists)|` +
		`not found for name: "(?P<name>[^"]+)" namespace: "(?P<namespace>[^"]*)".*no matches for kind "(?P<kind>\w+)"`)
)

func (p *parser) readKubectl(line string) bool {
	if m := rolloutWaiting.FindStringSubmatch(line); m != nil {
		p.using("kubectl", "kubectl rollout status")
		p.waitingFor(line, p.commandTarget()...)
		if m[1] != "" {
			p.waitingFor(line, p.ref(strings.ReplaceAll(m[1], " ", ""), "", m[2]))
		}
		return true
	}
	if m := kubectlDone.FindStringSubmatch(line); m != nil {
		done := append(p.commandTarget(), p.ref(strings.ReplaceAll(m[1], " ", "")+m[3], "", m[2]+m[4]))
		p.kubectlSucceeded(done, m[3] == "" || strings.HasSuffix(line, " met"))
		return true
	}
	if waitTimeout.MatchString(line) {
		p.using("kubectl", "kubectl wait")
		var objects []observation.Ref
		for _, each := range append([]string{line}, p.following(1000, waitTimeout.MatchString)...) {
			m := waitTimeout.FindStringSubmatch(each)
			objects = append(objects, p.ref(m[1], "", m[2]))
		}
		p.at += len(objects) - 1
		p.fail(line, objects...)
		return true
	}
	return p.kubectlFailure(line)
}

func (p *parser) kubectlFailure(line string) bool {
	isActing := p.run.tool == "kubectl" && (p.run.command.Program == "" || acts(p.run.command))
	if !kubectlFailed.MatchString(line) || !isActing && !ownErrors.MatchString(line) {
		return false
	}
	// Scripts make and remove things without asking whether they exist.
	if p.run.command.Is("delete") && strings.Contains(line, "(NotFound)") || strings.Contains(line, "(AlreadyExists)") {
		return true
	}
	p.using("kubectl", "kubectl")
	more := p.following(20, func(next string) bool {
		return strings.HasPrefix(next, "* ") || strings.HasPrefix(next, "for: ") || next == "to:" ||
			strings.HasPrefix(next, `Resource: "`) || strings.HasPrefix(next, `Name: "`) ||
			strings.HasPrefix(next, `{"`)
	})
	p.at += len(more)
	// The patch itself is long, and may hold a Secret's data.
	more = slices.DeleteFunc(slices.Clone(more), func(next string) bool { return strings.HasPrefix(next, `{"`) })
	line = strings.Join(append([]string{line}, more...), " ")

	objects := p.named(kubectlObject, line)
	if len(objects) == 0 && p.run.command.Is("wait", "rollout", "delete", "patch") {
		objects = p.commandTarget()
	}
	p.fail(line, objects...)
	return true
}

func (p *parser) commandTarget() []observation.Ref {
	if kind, name := p.run.command.Target(); name != "" && kind.Name != "" {
		return []observation.Ref{p.ref(kind.Name, "", name)}
	}
	return nil
}

// kubectlSucceeded forgets the failures on objects that have now been written,
// or waited for with success. Writing an object does not end a wait for it.
func (p *parser) kubectlSucceeded(done []observation.Ref, waited bool) {
	for i := range p.failures {
		f := &p.failures[i]
		if f.Tool != "kubectl" || f.TimedOut && !waited {
			continue
		}
		before := len(f.Objects)
		f.Objects = slices.DeleteFunc(f.Objects, func(o observation.Ref) bool {
			return slices.ContainsFunc(done, func(d observation.Ref) bool {
				sameNamespace := d.Namespace == o.Namespace || d.Namespace == "" || o.Namespace == ""
				return strings.EqualFold(d.Kind, o.Kind) && d.Name == o.Name && sameNamespace
			})
		})
		retried := before == 0 && f.Operation == p.run.operation && f.run != p.runs
		if before > 0 && len(f.Objects) == 0 || retried {
			f.Line = ""
		}
	}
	p.forget(func(f Failure) bool { return f.Line == "" })
}
