package crashloop

import (
	"cmp"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// ended is one run and what it left behind.
type ended struct {
	*detect.Pass
	f         *finding.Finding
	pod       *store.Entry
	container observation.Container
	run       observation.Run
	reading   logread.Reading
	log       *store.Log
	source    diagnosis.Source
}

// ExplainRun says why one run of a container ended.
func ExplainRun(
	p *detect.Pass, f *finding.Finding, pod *store.Entry, s *observation.ContainerStatus, run observation.Run,
) {
	if run.Reason == restartingAll || run.Reason == "ContainerStatusUnknown" {
		run.ExitCode, run.Message = unknownExit, "" // the kubelet makes up both
	}
	e := &ended{Pass: p, f: f, pod: pod, container: pod.PodSpec().Container(s.Name), run: run}
	logRead := e.readLog(s)
	if f.Image, f.ExitCode = e.container.Image, run.ExitCode; run.ExitCode != unknownExit {
		f.Facts["exit_code"] = int(run.ExitCode)
	}
	if s.Name != "" {
		f.Facts["container"] = s.Name
	}
	if e.container.Image != "" {
		f.Facts["image"] = e.container.Image
	}
	switch {
	case run.Reason == "OOMKilled":
		e.outOfMemory()
	case e.killedByProbe():
	case e.postStartFailed(s):
	case e.reading.Stopped && (run.ExitCode == 0 || run.ExitCode == unknownExit):
		e.toldToStop()
	case run.ExitCode == 0 && (e.reading.Match == nil || e.reading.Indirect):
		e.exitedCleanly()
	case e.logExplainsCode():
		e.adoptLog()
	default:
		e.byExitCode()
	}
	if restartsAll(e.container) && s.Restarts > 0 {
		f.Explain("Its rule RestartAllContainers restarts the whole pod with it")
	}
	if f.LogUnread = !logRead && !f.IsSure(); f.LogUnread {
		f.NotSeen = append(f.NotSeen, "the log of the run that ended")
	}
	flags := []string{"logs", pod.Name()}
	if s.Name != "" {
		flags = append(flags, "-c", s.Name)
	}
	if s.Ended == nil || s.Restarts > 0 {
		flags = append(flags, "--previous")
	}
	f.AddInspection("Read the whole log of the last run", phrase.Kubectl(pod.Namespace, flags...))
}

// logExplainsCode is false where a signal ended the run, and the log's error is not of the kind that brings it.
func (e *ended) logExplainsCode() bool {
	m := e.reading.Match
	if m == nil {
		return false
	}
	switch cause := m.Cause.Base(); e.run.ExitCode {
	case sigKill:
		return cause == diagnosis.OutOfMemory
	case sigIll, notFound:
		return m.Rank > signature.Vague
	case sigSegv, sigBus:
		return e.reading.Fatal || e.reading.Uncaught || !finding.IsCall(m.Cause) && m.Rank > signature.Vague
	}
	return true
}

// readLog reads the run's log and its termination message, and reports whether there was a log.
func (e *ended) readLog(s *observation.ContainerStatus) bool {
	current, previous := e.LogOf(e.pod, s.Name, false), e.LogOf(e.pod, s.Name, true)
	if current != nil && current.Started.After(e.run.Started) {
		current = nil // it belongs to the next run
	}
	logs := []*store.Log{previous, current}
	if s.Ended != nil {
		logs = []*store.Log{current, previous}
	} else if !s.Running.IsZero() && previous != nil {
		logs = logs[:1]
	}
	e.source = diagnosis.FromLog
	for _, log := range logs {
		if log == nil {
			continue
		}
		r := log.Ending(e.Rules.Signatures)
		if e.reading.Line == "" || e.reading.Match == nil && r.Match != nil && !e.reading.Failed {
			e.reading, e.log = r, log
		}
	}
	if message := cmp.Or(e.run.Message, startError(s)); message != "" {
		r := logread.Parse(message).Ending(e.Rules.Signatures)
		if r.Match != nil && e.reading.Match == nil || e.reading.Line == "" {
			e.reading, e.source = r, diagnosis.FromStatus
		}
	}
	return current != nil || previous != nil
}

func startError(s *observation.ContainerStatus) string {
	if s.Waiting == "RunContainerError" {
		return s.Message
	}
	return ""
}

func (e *ended) quote(lead string) {
	if e.reading.Line != "" {
		e.f.Message, e.f.Around = e.reading.Line, cmp.Or(e.reading.Detail, e.reading.Around)
		e.f.NoError = !e.reading.Failed
		e.f.Explain("%s %s", lead, e.reading.Match.Quote(e.reading.Line))
		e.f.AddEvidence(e.source, e.pod.Ref(), e.run.Finished, "%s", e.reading.Line)
	}
	for _, other := range []struct{ lead, line string }{
		{"Next to that it says", e.reading.Around}, {"The error before that is", e.reading.Detail},
		{"Earlier it says", e.reading.Before}, {"Then it says", e.reading.After},
	} {
		if other.line != "" {
			e.f.Explain("%s %s", other.lead, phrase.Quote(other.line))
			e.f.AddEvidence(e.source, e.pod.Ref(), e.run.Finished, "%s", other.line)
		}
	}
}

// ofTheCluster fits an error that speaks of a Kubernetes object.
var ofTheCluster = regex.New(`(?i)\b(?:secret|configmap|namespace|service(?:account)?|deployment|pod|node|lease)s?\b` +
	`|\.k8s\.io|[\w.]+ "[\w.-]+" not found`)

func (e *ended) adoptLog() {
	e.quote("It ends with")
	e.f.Adopt(e.reading.Match, e.pod.Subject().Ref())
	if e.f.Cause == diagnosis.InvalidSpec && e.reading.Match.Rank == signature.Vague {
		e.f.Because(diagnosis.BadConfig, finding.Inferred,
			"it rejects its settings (%s)", phrase.Clip(e.reading.Match.Innermost(), 110))
	}
	// What a program does not find is usually something in its settings, not an object of the cluster.
	vaguelyMissing := e.f.Cause == diagnosis.MissingReference && e.reading.Match.Rank == signature.Vague
	if vaguelyMissing && !ofTheCluster.MatchString(e.reading.Line) {
		e.f.Because(diagnosis.BadConfig, finding.Inferred,
			"it does not find what it is set up with (%s)", phrase.Clip(e.reading.Match.Innermost(), 110))
		e.f.Fixes = nil
	}
	if e.reading.Indirect {
		e.f.Doubt(finding.IndirectError)
	}
	if e.source == diagnosis.FromLog && e.log.Assumed {
		e.f.Doubt(finding.AssumedLog)
		e.f.Explain("That line stands beside the pod in the input, and is only assumed to be from its log")
	}
}

func (e *ended) postStartFailed(s *observation.ContainerStatus) bool {
	event := e.pod.Event("FailedPostStartHook")
	if event != nil && event.Container != "" && s.Name != "" && event.Container != s.Name {
		event = nil
	}
	waits := s.Waiting == "PostStartHookError"
	if !waits && (event == nil || event.Last.Before(e.run.Started) || e.reading.Fatal) {
		return false
	}
	var message string
	if waits {
		message = s.Message
		e.f.AddEvidence(diagnosis.FromStatus, e.pod.Ref(), e.run.Finished, "%s: %s", s.Waiting, message)
	}
	if event != nil {
		e.f.AddEvent(event)
		// Newer kubelets keep the hook's output out of the event.
		if len(event.Message) > len(message) {
			message = event.Message
		}
	}
	if e.Read(e.f, "Its postStart hook fails:", message) {
		e.f.Why = "its postStart hook fails, as " + e.f.Why
	} else {
		e.f.Because("bad_command.post_start", finding.Inferred, "its postStart hook fails, so the kubelet kills it")
		e.f.AddFix("Correct the hook, or make it wait until the program is up", nil)
	}
	if e.container.PostStart != "" {
		e.f.Explain("The hook begins with %s", phrase.Quote(e.container.PostStart))
	}
	return true
}

// toldToStop explains a run that ended in good order on a signal, with no event that says who sent it.
func (e *ended) toldToStop() {
	e.quote("Its log has no error, and says")
	if e.container.Liveness == nil && e.container.Startup == nil && e.container.Image != "" {
		e.f.Because(diagnosis.Unknown, finding.Guessed, "something outside it tells it to stop")
	} else {
		e.f.Because(diagnosis.LivenessProbe, finding.Guessed,
			"it is told to stop, most likely because a liveness or startup probe fails")
	}
	e.f.AddFix("Its events say who stops it, and why", phrase.KubectlOn(e.pod.Ref(), "describe"))
}

func (e *ended) exitedCleanly() {
	e.f.Because(diagnosis.ExitsCleanly, finding.Stated, "it exits with code 0 where it should keep running")
	switch {
	case e.reading.Failed:
		e.f.Doubt(finding.OtherError)
		e.quote("Its log has an error all the same:")
	case e.reading.Line != "":
		e.quote("Its last line is")
	}
	if len(e.container.Command) > 0 {
		e.f.Explain("Its command is %s", phrase.Quote(writer.Command(e.container)))
	} else if e.container.Image != "" {
		e.f.Explain("It has no command, so it runs the default of %s", e.container.Image)
	}
}
