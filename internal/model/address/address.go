// Package address finds the hosts that a setting, a configuration file or a message names.
package address

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/redact"
)

// These bound the work on one text.
const (
	maxWords = 4096
	maxURL   = 256
)

// Address is a word that may be a host.
type Address struct {
	Host, Port string
	// Sure means that its form or its position shows it to be a host. Other words may only happen to spell one.
	Sure bool
	// Assigned means that it is the whole value of a setting, and the key does not suggest something other than a host.
	Assigned bool
	// Hidden marks a value that was redacted. Host is then its mark.
	Hidden bool
}

var (
	// hostKeys are the endings of keys that are followed by a host. callers are the flags and programs that take one.
	hostKeys = strings.Fields(`host hostname server servidor serveur addr address addresse endpoint url uri broker
		upstream backend service servicename service_name svc seed peer quorum master primary leader member proxy
		registry source`)
	callers = strings.Fields(`h z zv zw vz tcp nslookup dig ping curl wget`)
	// otherKeys end a key whose value names something else.
	otherKeys = strings.Fields(`name db database schema user role queue topic bucket app env mode type namespace id
		client driver engine dialect adapter provider vendor platform`)
)

func endsIn(key string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		return len(key) >= len(ending) && strings.EqualFold(key[len(key)-len(ending):], ending)
	})
}

func leadsToHost(key string) bool {
	return endsIn(key, hostKeys) || endsIn(strings.TrimRight(key, "sS"), hostKeys) || slices.Contains(callers, key)
}

// In returns the words of a text that may be hosts, in order. It uses no regular expression, because in a storm it
// reads the settings of every failing pod.
func In(text string) (found []Address) {
	var previous string
	end, listing, afterHost := 0, false, false
	for range maxWords {
		start, stop := nextWord(text, end)
		if start == stop {
			break
		}
		current, gap, rest := strings.TrimRight(text[start:stop], ".-"), text[end:start], text[stop:]
		name, number, _ := strings.Cut(current, ":")
		if afterHost && gap == " " && found[len(found)-1].Port == "" && portLength(current) == len(current) {
			found[len(found)-1].Port = current
		}
		hidden := strings.HasPrefix(name, redact.Mask+"~")
		// The scheme and the user of a URL stand where a host could.
		afterHost = (hidden || isHost(name)) && !followsSchemeOrUser(rest)
		afterURLPrefix := strings.HasSuffix(gap, "//") || strings.HasSuffix(gap, "@") && inURL(text[:start])
		byForm := number != "" || afterURLPrefix || strings.Contains(name, ".svc")
		listing = afterHost &&
			(byForm || listing && continuesList(gap, rest) || isOneLine(gap) && leadsToHost(previous))
		if afterHost {
			assigned := gap == "=" && (rest == "" || rest[0] == ' ') && !endsIn(previous, otherKeys)
			found = append(found, Address{Host: name, Port: number, Sure: listing, Assigned: assigned, Hidden: hidden})
		}
		previous, end = current, stop
	}
	return found
}

// followsSchemeOrUser reports whether rest starts with what comes after the scheme or the user of a URL.
func followsSchemeOrUser(rest string) bool {
	return strings.HasPrefix(rest, ":/") || strings.HasPrefix(rest, "@") || startsPassword(rest)
}

// inURL reports whether a text ends inside a URL. Elsewhere an @ may be part of a password.
func inURL(before string) bool {
	before = before[max(0, len(before)-maxURL):]
	return strings.Contains(before[strings.LastIndexAny(before, " \n\"'")+1:], "://")
}

func continuesList(gap, rest string) bool {
	return strings.ContainsAny(gap, ",-") && strings.Trim(gap, "\"', \n-") == "" && !strings.HasPrefix(rest, `":`)
}

// isOneLine reports whether two words are on one line. The first item of a YAML list counts as on its key's line.
func isOneLine(gap string) bool { return !strings.Contains(gap, "\n") || strings.HasSuffix(gap, "- ") }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func inWord(c byte) bool  { return isDigit(c) || c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// nextWord finds a name with its port, or the mark of a hidden value.
func nextWord(text string, from int) (start, stop int) {
	for start = from; start < len(text) && !inWord(text[start]); {
		start++
	}
	isMark := strings.HasPrefix(text[start:], redact.Mask+"~")
	belongs := func(c byte) bool { return inWord(c) || isMark && c == '~' || !isMark && (c == '.' || c == '-') }
	for stop = start; stop < len(text) && belongs(text[stop]); {
		stop++
	}
	if after, found := strings.CutPrefix(text[stop:], ":"); found && !isMark && portLength(after) > 0 {
		stop += 1 + portLength(after)
	}
	return start, stop
}

// portLength is the length of the port with which a text begins, or -1.
func portLength(text string) int {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	if n < 2 || n > 5 || n < len(text) && inWord(text[n]) {
		return -1
	}
	return n
}

func isHost(name string) bool {
	if isDigit(name[0]) {
		_, err := netip.ParseAddr(name)
		return err == nil
	}
	notInHost := func(c rune) bool { return c == '_' || 'A' <= c && c <= 'Z' }
	return !strings.Contains(name, "..") && !strings.ContainsFunc(name, notInHost)
}

// startsPassword reports whether a text starts like ":password@host".
func startsPassword(rest string) bool {
	end := strings.IndexAny(rest[:min(len(rest), 128)], "@/ \n\",")
	return strings.HasPrefix(rest, ":") && end > 0 && rest[end] == '@'
}
