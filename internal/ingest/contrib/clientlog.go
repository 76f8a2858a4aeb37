package contrib

import (
	"cmp"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/knowledge/clientlog"
	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// maxClientLogs bounds the logs that are followed. The one that has been silent longest is dropped for a new one.
const maxClientLogs = 256

// clientLog is a log that has shown itself to be a client's.
type clientLog struct {
	heard time.Time
	// inKey says that a private key, whose lines come one by one, has begun.
	inKey bool
}

// clientLine passes on the lines of a log, starting at the first line that only a client would print.
func (a *Adapter) clientLine(r attributed) ([]observation.Observation, bool) {
	// A controller's log quotes the same errors, but there they do not mean that a client gave up.
	if r.text("k8s.pod.name") != "" {
		return nil, false
	}
	file := cmp.Or(r.text("log.file.path"), r.text("log.file.name"), r.text("service.name"), "client log")
	log := a.logs[file]
	var text strings.Builder
	for line := range strings.Lines(r.Body().Str()) {
		line = lines.Clean(line)
		if log == nil && clientlog.Recognises(line) {
			log = a.follow(file)
		}
		if log != nil && !log.hides(line) {
			text.WriteString(line + "\n")
		}
	}
	if log == nil {
		return nil, false
	}
	log.heard = r.seen()
	clean := a.redactor.Text(text.String())
	if clean == "" {
		return nil, true
	}
	clean = strings.ToValidUTF8(clean[max(0, len(clean)-observation.MaxLogBytes):], "")
	part := &observation.Log{Client: true, File: a.redactor.Text(file), Text: clean}
	return []observation.Observation{{Time: r.seen(), Log: part}}, true
}

func (a *Adapter) follow(file string) *clientLog {
	if len(a.logs) >= maxClientLogs {
		quietest := ""
		for name, log := range a.logs {
			if quietest == "" || log.heard.Before(a.logs[quietest].heard) {
				quietest = name
			}
		}
		delete(a.logs, quietest)
	}
	a.logs[file] = &clientLog{}
	return a.logs[file]
}

// hides reports whether a line is part of a private key.
func (l *clientLog) hides(line string) bool {
	_, text := lines.CutStamp(line)
	text = strings.TrimSpace(text)
	begins := strings.Contains(text, "-----BEGIN") && strings.HasSuffix(text, "PRIVATE KEY-----") &&
		!strings.Contains(text, "-----END")
	hidden := l.inKey && !strings.Contains(text, " ")
	l.inKey = begins || hidden
	return hidden
}
