package clientlog

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

var (
	fluxWaiting = regex.New(`^► annotating (\w+) (\S+) in (\S+) namespace|^◎ waiting for (\w+) "([^"]+)"`)
	fluxDone    = regex.New(`^✔ (?:applied revision|fetched revision|all components are healthy|` +
		`\w+ reconciled successfully|install finished)`)
	fluxUnready = regex.New(`^✗ (\S+): deployment not ready`)
	argoFailed  = regex.New(`^(?:FATA\[\d+\] |time="[^"]*" level=fatal msg="|\{"level":"fatal","msg":")` +
		`(.*?)(?:"(?:,"time":.*)?)?$`)
	argoTimeout  = regex.New(`timed out \((\d+s)\) waiting for app \\?"([^"\\]+)`)
	argoResource = regex.New(`(?:^|\s)([A-Z]\w+)\s+([-a-z0-9]+)\s+([-a-z0-9.]+)\s+` +
		`(?:Synced|OutOfSync)\s+(Healthy|Progressing|Degraded|Missing)`)
)

// readGitOps reads the flux and argocd commands.
func (p *parser) readGitOps(line string) bool {
	if m := fluxWaiting.FindStringSubmatch(line); m != nil {
		p.using("Flux", "flux reconcile")
		p.waitingFor(line, p.ref(m[1]+m[4], m[3], m[2]+m[5]))
		return true
	}
	switch {
	case fluxDone.MatchString(line):
		p.forget(func(f Failure) bool {
			return f.Tool == "Flux" && (len(f.Objects) == 0 || slices.Equal(f.Objects, p.run.pending))
		})
	case strings.HasPrefix(line, "✗ ") && p.run.tool == "Flux":
		if m := fluxUnready.FindStringSubmatch(line); m != nil {
			p.fail(line, p.ref("Deployment", "flux-system", m[1]))
		} else {
			p.fail(line, slices.Clone(p.run.pending)...)
		}
	default:
		return p.readArgo(line)
	}
	return true
}

func (p *parser) readArgo(line string) bool {
	if m := argoResource.FindStringSubmatch(line); m != nil {
		p.using("argocd", "argocd app wait")
		ref := p.ref(m[1], m[2], m[3])
		p.run.pending = slices.DeleteFunc(p.run.pending, func(o observation.Ref) bool { return o == ref })
		if m[4] != "Healthy" && len(p.run.pending) < maxObjects {
			p.waitingFor(strings.Join(strings.Fields(line), " "), append(p.run.pending, ref)...)
		}
		return true
	}
	if p.run.tool == "argocd" && strings.Join(strings.Fields(line), " ") == "Health Status: Healthy" {
		p.forget(func(f Failure) bool { return f.Tool == "argocd" && f.Operation == p.run.operation })
		return true
	}
	failed, timeout := argoFailed.FindStringSubmatch(line), argoTimeout.FindStringSubmatch(line)
	if failed == nil || timeout == nil && p.run.tool != "argocd" {
		return false
	}
	p.using("argocd", "argocd app wait")
	objects := slices.Clone(p.run.pending)
	if timeout != nil {
		p.run.timeout, _ = time.ParseDuration(timeout[1])
		objects = append(objects, p.ref("Application", "", timeout[2]))
	}
	p.fail(strings.TrimSpace(strings.ReplaceAll(failed[1], `\"`, `"`)), objects...)
	return true
}
