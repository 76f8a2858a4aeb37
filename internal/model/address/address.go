// Package address finds the hosts that a setting, a configuration file or a message names.
package address

import (
	"regexp"
	"strings"

	"github.com/rootspan/rootspan/internal/model/redact"
)

// maxWords bounds the work on one text.
const maxWords = 4096

// Address is a word that may be a host.
type Address struct {
	Host, Port string
	// Sure marks one that its form or its place shows to be a host. Any other word may only happen to spell one.
	Sure bool
	// Assigned marks one that is the whole value of a setting which is not known to name something else.
	Assigned bool
	// Hidden marks a value that was redacted. Host is then its mark.
	Hidden bool
}

// String is host or host:port.
func (a Address) String() string { return strings.TrimSuffix(a.Host+":"+a.Port, ":") }

var (
	word = regexp.MustCompile(redact.Mask + `~\d+~\w\w|\w[\w.-]*(?::\d{2,5}\b)?`)
	host = regexp.MustCompile(`^(?:[a-z][a-z0-9-]*(?:\.[a-z0-9-]+)*|\d+\.\d+\.\d+\.\d+)$`)
	// leadsToHost is a key, a flag or a program after which a host comes.
	leadsToHost = regexp.MustCompile(`(?i)(?:host|hostname|server|servidor|serveur|addr|address|addresse|endpoint|url|uri|broker|upstream|backend|service|service_?name|svc|seed|peer|quorum|master|primary|leader|member|proxy|registry|source)s?$` +
		`|^(?:h|z\w?|vz|tcp|nslookup|dig|ping|curl|wget)$`)
	namesOther = regexp.MustCompile(`(?i)(?:name|db|database|schema|user|role|queue|topic|bucket|app|env|mode|type|namespace|id|client|driver|engine|dialect|adapter|provider|vendor|platform)$`)
	port       = regexp.MustCompile(`^\d{2,5}$`)
)

// In returns the words of a text that may be hosts, in order.
func In(text string) (found []Address) {
	var previous string
	end, listing, last := 0, false, -1
	for i, at := range word.FindAllStringIndex(text, maxWords) {
		current, gap := strings.TrimRight(text[at[0]:at[1]], ".-"), text[end:at[0]]
		name, number, _ := strings.Cut(current, ":")
		if last == i-1 && last >= 0 && gap == " " && found[len(found)-1].Port == "" && port.MatchString(current) {
			found[len(found)-1].Port = current
		}
		sure := number != "" || strings.HasSuffix(gap, "//") || strings.HasSuffix(gap, "@") || strings.Contains(name, ".svc") ||
			listing && strings.ContainsAny(gap, ",-") && strings.Trim(gap, "\"', \n-") == "" && !strings.HasPrefix(text[at[1]:], `":`) || (!strings.Contains(gap, "\n") || strings.HasSuffix(gap, "- ")) && leadsToHost.MatchString(previous)
		// The scheme and the user of a URL stand where a host could.
		rest, hidden := text[at[1]:], strings.HasPrefix(name, redact.Mask+"~")
		assigned := gap == "=" && !namesOther.MatchString(previous) && (rest == "" || rest[0] == ' ')
		if listing = false; (hidden || host.MatchString(name)) && !strings.HasPrefix(rest, ":/") && !strings.HasPrefix(rest, "@") && !startsPassword(rest) {
			found, listing, last = append(found, Address{Host: name, Port: number, Sure: sure, Assigned: assigned, Hidden: hidden}), sure, i
		}
		previous, end = current, at[1]
	}
	return found
}

// startsPassword reports whether a text goes on as :password@host does.
func startsPassword(rest string) bool {
	end := strings.IndexAny(rest[:min(len(rest), 128)], "@/ \n\",")
	return strings.HasPrefix(rest, ":") && end > 0 && rest[end] == '@'
}
