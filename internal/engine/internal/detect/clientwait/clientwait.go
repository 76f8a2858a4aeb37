// Package clientwait reports installers and CI jobs that gave up, and names the
// wait that ran out. Package blame joins it to the cluster's own diagnosis
// where there is one.
package clientwait

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/clientlog"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

const (
	// news is how long a streamed failure stays open. It needs a limit, as no later line says that it was fixed.
	news = time.Hour
	// lastWithTokens is the last minor version that made a token Secret for each ServiceAccount.
	lastWithTokens = 23
)

// Find returns a finding for each failure in the clients' logs.
func Find(p *detect.Pass, failures []clientlog.Failure, log *store.ClientLog) []*finding.Finding {
	if !p.Within(log.Time, news) {
		return nil
	}
	var found []*finding.Finding
	for _, failure := range failures {
		found = append(found, explain(p, failure))
	}
	return found
}

func explain(p *detect.Pass, failure clientlog.Failure) *finding.Finding {
	tool := cmp.Or(failure.Tool, "the installer")
	f := finding.New(diagnosis.Stuck, "failed", failure.Time)
	f.Root = diagnosis.Ref{Kind: diagnosis.External, Namespace: failure.Namespace, Name: cmp.Or(failure.Release, tool)}
	f.Severity, f.Needs, f.Message = diagnosis.Critical, slices.Clone(failure.Objects), failure.Detail+" "+failure.Line
	f.Release, f.Scope, f.Facts["tool"] = failure.Release, failure.Namespace, tool
	for i, ref := range f.Needs {
		if e := p.Get(ref.Kind, cmp.Or(ref.Namespace, failure.Namespace), ref.Name); e != nil {
			f.Needs[i] = e.Ref()
		}
	}
	if failure.TimedOut {
		f.Symptom = "timed out"
	}
	if len(f.Needs) > 0 {
		f.Root, f.Headline = f.Needs[0], tool+" "+f.Symptom+" on "+phrase.Object(f.Needs[0])
		f.Symptom = "is where " + tool + " " + f.Symptom
	}
	operation := cmp.Or(failure.Operation, tool)
	if failure.TimedOut {
		f.Class, f.Overdue = diagnosis.Timeout, true
		waited := ""
		if failure.Waited > 0 {
			waited, f.Facts["waited_seconds"] = " after "+phrase.Duration(failure.Waited), int(failure.Waited.Seconds())
		}
		if !failure.Time.IsZero() {
			f.Since = failure.Time.Add(-failure.Waited)
		}
		f.Explain("The run of %s gave up waiting%s", operation, waited)
	} else {
		f.Explain("The run of %s failed", operation)
	}
	for _, line := range []string{failure.Detail, failure.Line} {
		if line != "" {
			f.AddEvidence(diagnosis.FromLog, f.Root, failure.Time, "%s", line)
		}
	}
	nameCause(p, f, failure)
	if f.Is(diagnosis.WebhookUnavailable) && p.Objects == 0 && f.Target.Known() {
		f.Root, f.Headline = detect.Callee(f), tool+" "+f.Symptom
	}
	f.Rule, f.Installer = "client-wait", true
	return f
}

func nameCause(p *detect.Pass, f *finding.Finding, failure clientlog.Failure) {
	m := p.Match(failure.Line)
	if m == nil || m.Rank == signature.Vague {
		if detail := p.Match(failure.Detail); detail != nil && detail.Rank > signature.Vague {
			m = detail
		}
	}
	switch {
	case failure.TimedOut && waitsForToken(p, f, failure):
	case m != nil && (m.Rank > signature.Vague || !failure.TimedOut):
		f.Explain("It ends with %s", phrase.Quote(m.Text))
		object := f.Root
		if object.Namespace != failure.Namespace {
			object = diagnosis.Ref{Namespace: failure.Namespace}
		}
		f.Adopt(m, object)
	case failure.TimedOut:
		f.Relayed = true
		f.Because(diagnosis.DeadlineExceeded, finding.Inferred,
			"%s", phrase.Clip(cmp.Or(failure.Detail, failure.Line), 140))
		gap := "a fault in the cluster that explains the wait; a dump taken at that time would show one"
		f.NotSeen = append(f.NotSeen, gap)
	default:
		f.Relayed, f.Why = true, phrase.Clip(failure.Line, 140)
	}
}

var minorVersion = regex.New(`^v?1\.(\d+)`)

// waitsForToken reports a wait on a ServiceAccount, which has nothing to wait for but a token Secret.
func waitsForToken(p *detect.Pass, f *finding.Finding, failure clientlog.Failure) bool {
	i := slices.IndexFunc(f.Needs, func(ref diagnosis.Ref) bool { return ref.Kind == "ServiceAccount" })
	if i < 0 {
		return false
	}
	version, minor := cmp.Or(p.ServerVersion, failure.ServerVersion), 0
	if found := minorVersion.FindStringSubmatch(version); found != nil {
		minor, _ = strconv.Atoi(found[1])
	}
	account := p.Get("ServiceAccount", f.Needs[i].Namespace, f.Needs[i].Name)
	if minor > 0 && minor <= lastWithTokens || account != nil && account.Get("secrets.0").Exists() {
		return false
	}
	f.Root, f.Needs = f.Needs[i], nil
	f.Headline = cmp.Or(failure.Tool, "the installer") + " timed out on " + phrase.Object(f.Root)
	f.Because(diagnosis.LegacyTokenWait, finding.Stated,
		"it waits for a token Secret, which Kubernetes 1.24 and later never make")
	f.Explain("A ServiceAccount has no status, so the only thing to wait for is its token Secret")
	if account != nil {
		f.Explain("This one exists and lists no Secret")
		f.AddEvidence(diagnosis.FromStatus, account.Ref(), account.Created(), "exists, with no secrets")
	}
	if minor == 0 {
		f.Doubt(finding.PartlySeen)
		f.NotSeen = append(f.NotSeen, "the cluster's version")
	} else {
		f.Explain("The cluster runs %s", version)
		f.Facts["server_version"] = version
	}
	tool := cmp.Or(failure.Tool, "the installer")
	f.AddFix("Upgrade the Kubernetes provider of "+tool+" to one that knows 1.24, or make it skip the wait", nil)
	f.AddInspection("See that it lists no Secret", phrase.KubectlOn(f.Root, "get", "-o", "yaml"))
	return true
}
