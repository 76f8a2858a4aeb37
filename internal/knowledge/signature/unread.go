package signature

import (
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// unreadCalls stand in for a rule where an error only shows that some call failed. The first that fits is taken.
var unreadCalls = []struct {
	words *regex.Regexp
	Rule
}{
	{regex.New(`(?i)resol|addrinfo|\bdns\b`),
		Rule{Cause: diagnosis.DNSNotFound, Title: "it cannot look up {host|a name}"}},
	{regex.New(`(?i)time[d ]*out|deadline|execution expired`),
		Rule{Cause: diagnosis.ResponseTimeout, Title: "its calls to {target|a service} time out"}},
	{regex.New(`(?i)connect|\bdial|unreachable|fetch failed`),
		Rule{Cause: diagnosis.ConnectionRefused, Title: "it cannot connect to {target|a service}"}},
}

var anyCall = Rule{Cause: diagnosis.Unknown, Title: "its calls to {target} fail"}

// UnreadCall returns a vague match for an error that no rule fits, if it is about a call or names where one went.
// It has no ID, and can only agree with what something else shows.
func UnreadCall(text string) *Match {
	text = text[:min(len(text), maxText)]
	m := &Match{Rule: new(anyCall), Text: text, Target: findTarget(text, "", "")}
	for _, call := range unreadCalls {
		if call.words.MatchString(text) {
			m.Rule = &call.Rule
			break
		}
	}
	m.Rank = Vague
	if m.Cause == diagnosis.Unknown && !m.Target.Known() {
		return nil
	}
	return m
}
