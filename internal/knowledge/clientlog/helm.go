package clientlog

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

var (
	helmStart = regex.New(`^Release "([^"]+)" does not exist\. Installing|\[debug\] preparing (upgrade) for (\S+)`)
	helmDone  = regex.New(`^Release "([^"]+)" has been upgraded|^STATUS: deployed`)
	helmWait  = regex.New(`beginning wait for \d+ resources with timeout of (\S+)|` +
		`msg="(?:beginning wait|waiting) for resources".* timeout=(\S+)`)
	helmHook    = regex.New(`Watching for changes to (\w+) (\S+) with timeout of (\S+)`)
	helmPending = regex.New(`(?:\[debug\] |^)(\w+) (?:is not (?:ready|bound|completed)|does not have [\w ]+): ` +
		`([-\w.]+/[-\w.]*\w)`)
	// Helm 4 logs with slog.
	helm4Pending = regex.New(`msg="(?:waiting for resource|([A-Z]\w+) (?:is not|does not) [^"]*)"`)
	slogField    = regex.New(`\b(kind|namespace|name)=(\S+)`)
	helmNotReady = regex.New(`resource not ready, name: ([^,]+), kind: (\w+)|resource (\w+)/([^/\s]*)/(\S+) not ready`)
	helmFailed   = regex.New(`^Error: (?:(INSTALLATION|UPGRADE) FAILED: ?)?(.*)`)
	// helmObject finds the object in an error that is not a wait's.
	helmObject = regex.New(`cannot patch "(?P<name>[^"]+)" with kind (?P<kind>\w+)|` +
		`(?P<kind>[A-Z][-\w.]+) "(?P<name>[^"]+)" (?:in namespace "(?P<namespace>[^"]*)" exists|is invalid)|` +
		`(?P<kind>job|pod) (?P<name>\S+) failed`)
	helmAtomic  = regex.New(`release (\S+) failed`)
	helmVerdict = regex.New(`^(?:context deadline exceeded|timed out waiting for the condition|` +
		`resource not ready|release \S+ failed|failed (?:pre|post)-)`)
)

func (p *parser) helmRelease(verb, release string) {
	p.run.release = release
	p.run.operation = fmt.Sprintf("helm %s of release %q", verb, release)
}

func (p *parser) readHelm(line string) bool {
	if m := helmFailed.FindStringSubmatch(line); m != nil {
		return p.helmFailure(line, m[1], m[2])
	}
	if m := helmStart.FindStringSubmatch(line); m != nil {
		if release := m[1] + m[3]; p.run.tool != "Helm" || p.run.release != release {
			p.using("Helm", "")
			p.waitingFor("")
			p.helmRelease(cmp.Or(m[2], "install"), release)
		}
		return true
	}
	if m := helmDone.FindStringSubmatch(line); m != nil {
		release := cmp.Or(m[1], p.run.release)
		p.forget(func(f Failure) bool { return f.Tool == "Helm" && (f.Release == release || f.Release == "") })
		return true
	}
	if release, named := strings.CutPrefix(line, "NAME: "); named && p.run.release == "" {
		p.run.release = release
	}
	return p.helmProgress(line)
}

func (p *parser) helmProgress(line string) bool {
	if m := helmWait.FindStringSubmatch(line); m != nil {
		p.using("Helm", "helm")
		p.run.timeout, _ = time.ParseDuration(m[1] + m[2])
	} else if m := helmHook.FindStringSubmatch(line); m != nil {
		p.using("Helm", "helm")
		p.run.timeout, _ = time.ParseDuration(m[3])
		p.waitingFor(line, p.ref(m[1], "", m[2]))
	} else if m := helmPending.FindStringSubmatchIndex(line); m != nil {
		// Helm names only the first object that is not ready, so the last named is the one left.
		p.using("Helm", "helm")
		p.waitingFor(line[m[2]:], p.ref(line[m[2]:m[3]], "", line[m[4]:m[5]]))
	} else if m := helm4Pending.FindStringSubmatch(line); m != nil {
		p.using("Helm", "helm")
		fields := map[string]string{"kind": m[1]}
		for _, field := range slogField.FindAllStringSubmatch(line, -1) {
			fields[field[1]] = strings.Trim(field[2], `"`)
		}
		if fields["kind"] != "" && fields["name"] != "" {
			p.waitingFor(line, p.ref(fields["kind"], fields["namespace"], fields["name"]))
		}
	} else {
		return false
	}
	return true
}

func (p *parser) helmFailure(line, verb, reason string) bool {
	isHelms := verb != "" || p.run.tool == "Helm" || p.run.tool == "" && helmVerdict.MatchString(reason)
	if !isHelms || strings.HasPrefix(reason, "Process completed") {
		return false
	}
	p.using("Helm", strings.TrimSpace("helm "+map[string]string{"INSTALLATION": "install", "UPGRADE": "upgrade"}[verb]))
	if m := helmAtomic.FindStringSubmatch(line); m != nil && p.run.release == "" {
		p.helmRelease(cmp.Or(strings.TrimPrefix(strings.TrimPrefix(p.run.operation, "helm"), " "), "install"), m[1])
	}
	more := p.following(maxObjects, func(next string) bool {
		return strings.HasPrefix(next, "* ") || strings.HasPrefix(next, "resource ") ||
			next == "context deadline exceeded"
	})
	p.at += len(more)
	line = strings.Join(append([]string{line}, more...), " ")

	objects := p.named(helmObject, line)
	for _, m := range helmNotReady.FindAllStringSubmatch(line, -1) {
		objects = append(objects, p.ref(m[2]+m[3], m[4], m[1]+m[5]))
	}
	p.fail(line, objects...)
	return true
}

// named returns the objects that a pattern with the groups kind, name and namespace finds.
func (p *parser) named(pattern *regex.Regexp, line string) []observation.Ref {
	var objects []observation.Ref
	for _, m := range pattern.FindAllStringSubmatch(line, maxObjects) {
		parts := map[string]string{}
		for i, group := range pattern.Std().SubexpNames() {
			parts[group] += m[i]
		}
		ref := p.ref(parts["kind"], parts["namespace"], parts["name"])
		if last := len(objects) - 1; last < 0 || objects[last].Name != ref.Name {
			objects = append(objects, ref)
		}
	}
	return objects
}
