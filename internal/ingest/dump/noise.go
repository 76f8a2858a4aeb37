package dump

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

var (
	klogHeader = regex.New(`^([IWEF])\d{4} \d\d:\d\d:\d\d\.\d+ +(\d+) ([\w-]+)\.go:\d+\]`)
	// clientSources are the files of client-go, kubectl and the credential plugins that log.
	clientSources = strings.Fields(`memcache cached_discovery discovery request with_retry round_trippers transport
		cert_rotation warnings loader client_config gcp azure oidc exec cred helpers reflector retrywatcher
		streamwatcher`)

	// notice matches what kubectl, oc and helm print before a result.
	notice = regex.New(`^(?:(?:Warning|WARNING): .*(?:is deprecated in |deprecated in v\d|unavailable in v\d|` +
		`would violate PodSecurity|Kubernetes configuration file is|auth plugin is deprecated|` +
		`version information is deprecated|version difference between client|` +
		`Use tokens from the TokenRequest|could also match lower priority|Permanently added )|` +
		`Flag --\S+ has been deprecated|CRITICAL: ACTION REQUIRED: gke-|kubeconfig entry generated |` +
		`Fetching cluster endpoint |Kubeconfig user entry is using |To learn more, consult https://|` +
		`Throttling request took |Config not found: |Switched to context |Unable to use a TTY)`)
	// complaint matches the rest of their standard error, and that of the shells that people run them in.
	complaint = regex.New(`^(?:Default(?:ed|ing) container |Use '(?:kubectl|oc) describe |No resources found|` +
		`Error from server|Unable to connect to the server|The connection to the server \S+ was refused|` +
		`couldn't get (?:resource|current server API group) list|` +
		`error: (?:the server doesn't have|You must be logged in|unable to retrieve the complete list|[Mm]etrics )|` +
		`Error: Kubernetes cluster unreachable|ERROR: \(gcloud\.|To sign in, use a web browser|` +
		`Please visit the following URL|Error when retrieving token from sso|` +
		`command terminated with exit code|Connection to \S+ closed|(?:-bash|zsh|fish): |` +
		`(?:kubectl|oc|helm)(?:\.exe)? : |At line:\d+ char:|\+ (?:CategoryInfo|FullyQualifiedErrorId|~+$))`)
)

// klogOf returns the parts of a klog header, or nil.
func klogOf(text string) []string {
	if len(text) < len("E0102 ") || text[5] != ' ' || strings.IndexByte("IWEF", text[0]) < 0 {
		return nil
	}
	return klogHeader.FindStringSubmatch(text)
}

// mainProcess is the process id of a container's program. A client in a terminal never has it.
const mainProcess = "1"

// onAHost reports whether a klog line is from a process whose id is too high for a container of its own.
func onAHost(klog []string) bool { return klog != nil && len(klog[2]) > 3 }

// isClientNoise reports whether a line has the form of a client's standard error.
// A pod can print the same, so this is used only where nothing else says who wrote the line.
func isClientNoise(text string) bool {
	if m := klogOf(text); m != nil {
		return m[2] != mainProcess && slices.Contains(clientSources, m[3])
	}
	text = text[:min(len(text), 300)]
	return notice.MatchString(text) || complaint.MatchString(text)
}

// isNotice reports whether a line is one that a client prints though its result is whole.
func isNotice(text string) bool {
	if klogOf(text) != nil {
		return isClientNoise(text)
	}
	return notice.MatchString(text[:min(len(text), 300)])
}

// interruptsDocument reports whether a line cannot be one of the YAML or JSON around it.
func interruptsDocument(text string) bool {
	if m := klogOf(text); m != nil {
		return m[2] != mainProcess
	}
	// Nearly every line that is asked about starts a field or an item.
	if text == "" || strings.HasPrefix(text, "- ") || strings.IndexByte(`"{}[]`, text[0]) >= 0 {
		return false
	}
	return strings.HasPrefix(text, "Warning: ") || strings.HasPrefix(text, "WARNING: ") || isClientNoise(text)
}

// withoutLeadingNoise takes off what kubectl said before it printed a log. A
// log that has nothing else, or more from the same process, is a client's own.
func withoutLeadingNoise(text string) string {
	rest, process := text, ""
	for line := range strings.Lines(text) {
		if m := klogOf(line); m != nil && isClientNoise(line) && (process == "" || process == m[2]) {
			process = m[2]
		} else if !notice.MatchString(line[:min(len(line), 300)]) {
			break
		}
		rest = rest[len(line):]
	}
	if len(rest) == len(text) || notALog.MatchString(rest) {
		return rest
	}
	ownLines := false
	for line := range strings.Lines(rest) {
		if m := klogOf(line); m != nil && m[2] == process {
			return text
		}
		ownLines = ownLines || strings.TrimSpace(line) != "" && !isClientNoise(line)
	}
	if !ownLines {
		return text
	}
	return rest
}
