package logread

import (
	"slices"

	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/regex"
)

var attempt = regex.New(`(?i)\bconnecting to\b`)

// withAttempt reads an error that names no target together with the record just before it, if that announces a
// connection. The socket errors of many runtimes give no address.
func (l Log) withAttempt(r Reading, firstError *entry, rules signature.Catalogue) *signature.Match {
	i := slices.Index(l.entries, firstError)
	if i < 1 || r.Match.Target.Known() || !attempt.MatchString(l.entries[i-1].text()) {
		return r.Match
	}
	announced := l.entries[i-1].text()
	if r.Match.Cause == diagnosis.DeadlineExceeded {
		if m := rules.Match(announced + " " + r.Line); m != nil && m.Target.Known() {
			return m
		}
	}
	r.Match.Aim(announced)
	return r.Match
}
