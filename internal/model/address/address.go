// Package address finds the hosts that a setting, a configuration file or a message names.
package address

import (
	"regexp"
	"strings"
)

// maxWords bounds the work on one text.
const maxWords = 4096

// Address is a word that may be a host.
type Address struct {
	Host, Port string
	// Sure marks one that its form or its place shows to be a host. Any other word may only happen to spell one.
	Sure bool
}

// String is host or host:port.
func (a Address) String() string { return strings.TrimSuffix(a.Host+":"+a.Port, ":") }

var (
	word = regexp.MustCompile(`\w[\w.-]*(?::\d{2,5}\b)?`)
	host = regexp.MustCompile(`^(?:[a-z][a-z0-9-]*(?:\.[a-z0-9-]+)*|\d+\.\d+\.\d+\.\d+)$`)
	// leadsToHost is a key, a flag or a program after which a host comes.
	leadsToHost = regexp.MustCompile(`(?i)(?:host|hostname|server|addr|address|addresse|endpoint|url|uri|broker|upstream|backend|service|service_?name|svc|seed|peer|quorum)s?$` +
		`|^(?:h|z\w?|vz|tcp|nslookup|dig|ping|curl|wget)$`)
	port = regexp.MustCompile(`^\d{2,5}$`)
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
		sure := number != "" || strings.HasSuffix(gap, "//") || gap == "@" || strings.Contains(name, ".svc") ||
			listing && strings.Trim(gap, `"' `) == "," && !strings.HasPrefix(text[at[1]:], `":`) || !strings.Contains(gap, "\n") && leadsToHost.MatchString(previous)
		// The scheme and the user of a URL stand where a host could.
		rest := text[at[1]:]
		if listing = false; host.MatchString(name) && !strings.HasPrefix(rest, ":/") && !strings.HasPrefix(rest, "@") && !startsPassword(rest) {
			found, listing, last = append(found, Address{Host: name, Port: number, Sure: sure}), sure, i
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
