package clientlog

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// pulumiState follows the resources of an update, which are made side by side.
type pulumiState struct {
	started map[string]time.Time
	details map[string]string
}

const maxResources = 10_000

var (
	pulumiStep = regex.New(`^[-+~\s]*[├└│─\s]*(kubernetes:\S+:\w+)\s+(\S+)\s+` +
		`\**(creat|updat|delet|replac)(ing|ed)\b(?: failed\**)?(?: \([\d.]+s\))?\s*(.*)`)
	pulumiDiagnostic = regex.New(`^(kubernetes:(\S+):(\w+)) \((\S+)\):$`)
	pulumiSection    = regex.New(`^(?:\S+:\S+:\w+ \(.*\):|Resources:|Outputs:|Duration: .*)$`)
	pulumiResource   = regex.New(`resource "?([-\w.]+/[-\w.]+)"? was|that "([-\w./]+)" failed to fully|` +
		`Helm [Rr]elease "?([-\w./]+?)"?(?::| was)`)
)

func (p *parser) readPulumi(line string) bool {
	if !strings.Contains(line, "kubernetes:") {
		return false
	}
	if m := pulumiDiagnostic.FindStringSubmatch(line); m != nil {
		p.using("Pulumi", "pulumi up")
		p.pulumiFailure(m[1]+" "+m[4], m[2], m[3], m[4])
		return true
	}
	m := pulumiStep.FindStringSubmatch(line)
	if m == nil {
		return false
	}
	p.using("Pulumi", "pulumi up")
	if p.pulumi.started == nil || len(p.pulumi.started) > maxResources {
		p.pulumi = pulumiState{started: map[string]time.Time{}, details: map[string]string{}}
	}
	resource := m[1] + " " + m[2]
	if _, known := p.pulumi.started[resource]; !known {
		p.pulumi.started[resource] = p.now
	}
	if m[4] == "ed" {
		delete(p.pulumi.started, resource)
		p.forget(func(f Failure) bool { return f.resource == resource })
	} else if m[5] != "" && !strings.HasPrefix(m[5], "error") {
		p.pulumi.details[resource] = m[5]
	}
	return true
}

func (p *parser) pulumiFailure(resource, apiVersion, kind, name string) {
	body := p.following(40, func(next string) bool { return !pulumiSection.MatchString(next) })
	first := slices.IndexFunc(body, func(line string) bool { return strings.HasPrefix(line, "error: ") })
	if first < 0 {
		return
	}
	errs := append([]string{body[first]}, body[first+1:]...)
	if end := slices.IndexFunc(errs[1:], func(line string) bool { return !strings.HasPrefix(line, "* ") }); end >= 0 {
		errs = errs[:end+1]
	}
	p.at += first + len(errs)
	if len(errs) > 1 {
		errs = errs[1:] // the first only counts them
	}
	line := strings.TrimPrefix(errs[0], "* ")
	// The name in the heading is Pulumi's own, and the error has the object's.
	if m := pulumiResource.FindStringSubmatch(line); m != nil {
		name = m[1] + m[2] + m[3]
	}
	ref := p.ref(kind, "", name)
	ref.APIVersion = strings.TrimPrefix(apiVersion, "core/")
	p.waitingFor(p.pulumi.details[resource])
	if len(errs) > 1 {
		p.waitingFor(strings.TrimPrefix(errs[len(errs)-1], "* "))
	}
	p.run.started = p.pulumi.started[resource]
	delete(p.pulumi.started, resource)

	objects := []observation.Ref{ref}
	if strings.HasPrefix(apiVersion, "helm.sh/") {
		objects = nil
	}
	f := p.fail(line, objects...)
	f.resource = resource
	if objects == nil {
		f.Namespace, f.Release = ref.Namespace, ref.Name
	}
}

var (
	terraformStep = regex.New(`^(\S+): (?:Still \w+\.\.\. \[(?:id=([^,]+), )?(\w+) elapsed\]|` +
		`(?:Creation|Modifications|Destruction) (complete) after)`)
	terraformPlace = regex.New(`^(?:with (\S+),|on \S+ line \d+, in resource "(\w+)" "([^"]+)":)`)
	terraformType  = regex.New(`(?:^|\.)kubernetes_([a-z_]+?)(?:_v\d\w*)?\.([-\w]+)`)
	terraformName  = regex.New(`(?:"|\b)([a-z0-9][-a-z0-9]*/[a-z0-9][-a-z0-9.]*)(?:"| to appear| is |\))`)
	// The provider lists the warning events of what it waited for.
	terraformEvent = regex.New(`^\* (?P<name>\S+) \((?P<kind>\w+)\): `)
	terraformHelm  = regex.New(`(?:^|\.)helm_release\.([-\w]+)`)
)

func (p *parser) readTerraform(line string) bool {
	if strings.HasPrefix(line, "Apply complete!") || strings.HasPrefix(line, "Destroy complete!") {
		p.succeeded("Terraform")
		return true
	}
	if m := terraformStep.FindStringSubmatch(line); m != nil {
		p.using("Terraform", "terraform apply")
		if p.run.waits == nil || len(p.run.waits) > maxResources {
			p.run.waits = map[string]time.Duration{}
		}
		p.run.waits[m[1]], _ = time.ParseDuration(m[3])
		if m[4] != "" {
			p.forget(func(f Failure) bool { return f.resource == m[1] })
		}
		return true
	}
	if !strings.HasPrefix(line, "Error: ") {
		return false
	}
	body := p.following(30, func(next string) bool {
		return !strings.HasPrefix(next, "Error: ") && !strings.HasPrefix(next, "Warning: ")
	})
	at := slices.IndexFunc(body, terraformPlace.MatchString)
	if at < 0 {
		return false
	}
	m := terraformPlace.FindStringSubmatch(body[at])
	p.using("Terraform", "terraform apply")
	p.terraformFailure(cmp.Or(m[1], m[2]+"."+m[3]), line, body[:at], body[at:])
	return true
}

var terraformSource = regex.New(`^(?:with |on \S+ line |\d+: )`)

func (p *parser) terraformFailure(address, line string, before, after []string) {
	// Newer providers put the reason after the place, under a short summary.
	isNoReason := func(line string) bool { return line == "" || terraformSource.MatchString(line) }
	after = slices.DeleteFunc(slices.Clone(after), isNoReason)
	if len(after) > 0 && len(line) < 50 && !timeoutWords.MatchString(line) {
		line += ": " + strings.Join(after[:min(len(after), 3)], " ")
	}
	var objects []observation.Ref
	p.waitingFor("")
	if m := terraformType.FindStringSubmatch(address); m != nil && m[1] != "manifest" {
		if name := terraformName.FindStringSubmatch(line); name != nil {
			objects = append(objects, p.ref(strings.ReplaceAll(m[1], "_", ""), "", name[1]))
		}
	}
	for _, more := range before {
		if named := p.named(terraformEvent, more); named != nil && !slices.Contains(objects, named[0]) {
			objects, p.run.detail = append(objects, named[0]), strings.TrimPrefix(more, "* ")
		}
	}
	operation := p.run.operation
	p.run.operation += " of " + address
	p.run.timeout = p.run.waits[address]
	f := p.fail(line, objects...)
	p.run.operation, f.resource = operation, address
	// These two are only ever printed when the wait for them has run out.
	if strings.Contains(line, "Waiting for rollout to finish") || strings.Contains(line, "Waiting for default secret") {
		f.TimedOut, f.Waited = true, p.run.waits[address]
	}
	if m := terraformHelm.FindStringSubmatch(address); m != nil {
		f.Release = m[1]
		if named := helmAtomic.FindStringSubmatch(line); named != nil {
			f.Release = named[1]
		}
	}
}
