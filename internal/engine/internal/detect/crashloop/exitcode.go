package crashloop

import (
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// Exit codes: 128 plus a signal's number, and the shell's own.
const (
	unknownExit   = -1
	notExecutable = 126
	notFound      = 127
	sigIll        = 132
	sigAbort      = 134
	sigBus        = 135
	sigKill       = 137
	sigSegv       = 139
	sigTerm       = 143
	failedExit    = 255
)

func (e *ended) byExitCode() {
	f, code := e.f, e.run.ExitCode
	var earlier logread.Reading
	ownCode := 0 < code && code < notExecutable || code == failedExit
	if !e.reading.Failed && e.log != nil && !e.reading.Stopped && ownCode {
		earlier = e.log.Parsed().LastComplaint(e.Rules.Signatures)
	}
	if earlier.Failed {
		if e.reading = earlier; earlier.Match != nil {
			e.adoptLog()
			return
		}
	}
	if e.reading.Failed {
		e.quote("Its last error is")
	} else {
		e.reading.Before = earlier.Line
		e.quote("Its log ends with no error, on")
	}
	switch {
	case code == sigIll:
		f.Because("wrong_architecture.instruction", finding.Stated,
			"it dies of an illegal instruction (SIGILL), which this node's CPU lacks")
	case code == notFound:
		f.Because(diagnosis.BadCommand, finding.Inferred, "it exits 127, which means that a command was not found")
	case code == notExecutable:
		f.Because(diagnosis.PermissionDenied, finding.Inferred,
			"it exits 126, which means that its command may not be executed")
	case e.reading.Uncaught && code != sigKill:
		f.Because(diagnosis.Panic, finding.Inferred, "%s", logread.Gist(e.reading.Line))
	case code == sigSegv || code == sigAbort || code == sigBus:
		signal := map[int32]string{
			sigSegv:  "a segmentation fault (SIGSEGV)",
			sigAbort: "an abort (SIGABRT)",
			sigBus:   "a bus error (SIGBUS)",
		}[code]
		f.Because(diagnosis.Panic, finding.Inferred, "it dies of %s", signal)
	case code == sigKill && e.limit("memory") != "" && e.container.Liveness == nil && e.container.Startup == nil:
		f.Because(diagnosis.OutOfMemory, finding.Guessed,
			"it is killed, most likely for memory at its limit of %s", e.limit("memory"))
		f.Explain("No probe could have killed it. " +
			"The runtime does not say OOMKilled when only a child process is killed")
		f.AddFix("Look for the OOM killer in the kernel log of node "+e.pod.NodeName(),
			strings.Fields("journalctl -k --grep oom"))
	case code == sigKill || code == sigTerm:
		f.Because(diagnosis.Unknown, finding.Guessed, "something outside it kills it (signal %d)", code-128)
		f.AddFix("A probe's Killing event or the node's kernel log would say who",
			phrase.KubectlOn(e.pod.Ref(), "describe"))
	case e.reading.Failed:
		f.Because(diagnosis.Unknown, finding.Guessed, "%s", logread.Gist(e.reading.Line))
		f.AddFix("No rule fits this error. Its debug output, or a log file of its own, would settle it", nil)
	default:
		f.Because(diagnosis.Unknown, finding.Guessed, "nothing that was seen says why")
	}
}
