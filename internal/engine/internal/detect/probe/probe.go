// Package probe works out which of a failing probe's port, protocol, path or
// timing is off. It serves the detectors of crash loops and of unready pods.
package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// Budget is how long after the start a probe that never passes gives up.
func Budget(p *observation.Probe) time.Duration {
	if p == nil {
		return 0
	}
	return time.Duration(p.Delay+p.Period*p.Failures) * time.Second
}

// Describe is what a probe calls: "http :8080/healthz".
func Describe(p *observation.Probe) string {
	if p.Protocol == "exec" {
		return "exec " + phrase.Clip(p.Path, 80)
	}
	if p.Protocol == "grpc" && p.Path != "" {
		return "grpc :" + p.Port + ", service " + p.Path
	}
	return p.Protocol + " :" + p.Port + p.Path
}

// Flaw is what is wrong with a probe. Certain means that more time would not help.
type Flaw struct {
	Text, Fix string
	Command   []string
	Certain   bool
	// Port and Scheme are what the probe should have, where that is known.
	Port, Scheme string
	// Definite marks a flaw that cannot come from a slow start, and OfPort one that is about the port.
	Definite, OfPort bool
	// Undeclared marks a flaw that rests only on a port not being declared. A program may listen on it anyway.
	Undeclared bool
	// Said is the signature that fits what the probe's command printed.
	Said *signature.Match
}

func certain(text, fix string) (Flaw, bool) {
	return Flaw{Text: text, Fix: fix, Certain: true, Definite: true}, true
}

var statusCode = regex.New(`statuscode: (\d+)`)

var timedOut = regex.New(`deadline exceeded|timed out|Timeout exceeded|i/o timeout|did not complete within`)

// TimedOut reports whether a probe's failure is that no answer came in time.
func TimedOut(message string) bool {
	return timedOut.MatchString(message) && !grpcUnreached.MatchString(message)
}

// FindFlaw compares a probe with the container's ports, its log and the way the probe fails.
func FindFlaw(
	pass *detect.Pass, pod *store.Entry, c observation.Container, p *observation.Probe, failure *store.Event,
) (Flaw, bool) {
	flaw, found := findFlaw(pass, pod, c, p, failure)
	if flaw.Port != "" || flaw.Scheme != "" {
		flaw.Command = mend(pass.Subject, c, p, flaw)
	}
	return flaw, found
}

func findFlaw(
	pass *detect.Pass, pod *store.Entry, c observation.Container, p *observation.Probe, failure *store.Event,
) (Flaw, bool) {
	message := ""
	if failure != nil {
		message = failure.Message
	}
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(message, w) })
	}
	code := ""
	if found := statusCode.FindStringSubmatch(message); found != nil {
		code = found[1]
	}
	if flaw, found := grpcFlaw(pass, pod, c, p, message); found {
		return flaw, true
	}
	var said *signature.Match
	if p.Protocol == "exec" {
		said = pass.Matches.Match(pass.Rules.Signatures, message)
	}
	switch {
	case has("HTTP response to HTTPS client"):
		return Flaw{
			Text: "it speaks HTTPS to a plain HTTP port", Fix: "Change the probe's scheme from HTTPS to HTTP",
			Certain: true, Definite: true, Scheme: "HTTP",
		}, true
	case has("malformed HTTP response") || code == "400" && p.Protocol == "http":
		return certain("it speaks plain HTTP to a port that expects TLS or gRPC",
			"Set the probe's scheme to HTTPS, or use a grpc or tcpSocket probe")
	case code == "404":
		// A server that is still deploying its application answers 404 too, so only a changed path is definite.
		flaw := Flaw{
			Text: fmt.Sprintf("its path %s answers 404", p.Path),
			Fix:  "Point the probe at a path that the program serves", Certain: true,
		}
		flaw.Definite = isNew(pass, pod, c, func(old *observation.Probe) bool { return old.Path == p.Path })
		return flaw, true
	case code == "401" || code == "403":
		return certain(fmt.Sprintf("its path %s answers %s", p.Path, code),
			"Point the probe at a path that needs no login")
	case !pod.Partial() && unnamed(c, p.Port):
		return certain("the container has no port named "+p.Port, "Give the port that name, or the probe a number")
	case has("executable file not found", "command not found", ": not found"):
		return certain("its command is not in the image", "Use a command that the image has, or an httpGet probe")
	case said != nil && isCommandsOwnError(said):
		advice := cmp.Or(said.Fix, "Run the probe's command in the container, and clear its error")
		fix := said.ActionOn(diagnosis.Fix, advice, pod.Subject().Ref())
		lasts := said.Permanent || said.Cause.Base() == diagnosis.Unauthorized
		return Flaw{
			Text: "its command fails, as " + said.Fill(said.Title),
			Fix:  fix.Text, Command: fix.Command, Certain: lasts, Said: said,
		}, true
	case TimedOut(message):
		return Flaw{
			Text: fmt.Sprintf("it does not answer within the timeout of %d s", p.Timeout),
			Fix:  "Raise the probe's timeoutSeconds, or make its check cheaper",
		}, true
	case code != "":
		return Flaw{
			Text: fmt.Sprintf("%s answers %s", p.Path, code),
			Fix:  "Call that path by hand: its answer should say which of the program's checks fails",
		}, true
	case p.Port != "":
		return portFlaw(pass, pod, c, p.Port)
	}
	return Flaw{}, false
}

// isCommandsOwnError reports whether a probe's command says more than that its own pod does not answer.
func isCommandsOwnError(said *signature.Match) bool {
	callsOut := said.Target.Known() && !said.Target.Local()
	return said.Rank > signature.Vague && (!finding.IsCall(said.Cause) || callsOut)
}
