package address

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// Call is a host that a setting plainly tells a program to connect to.
type Call struct {
	// Key is the variable, flag or file that holds it. Port is empty unless it is spelt out.
	Key  string
	Host string
	Port string
}

// String is host:port.
func (c Call) String() string { return strings.TrimSuffix(c.Host+":"+c.Port, ":") }

var (
	telemetryNames = regex.New(`(?i)(?:^|[^a-z])` +
		`(?:otel|otlp|opentelemetry|jaeger|zipkin|(?:dog)?statsd|telemetry|tracing|apm|sentry)`)
	telemetryPorts = strings.Fields(`4317 4318 6831 8125 8126 9411 14268`)
)

// IsForTelemetry reports whether the call sends traces or metrics. A program works without such a call.
func (c Call) IsForTelemetry() bool {
	return telemetryNames.MatchString(c.Key+" "+c.Host) || slices.Contains(telemetryPorts, c.Port)
}

// Setting is a variable, a flag or a file.
type Setting struct{ Key, Value string }

const (
	maxCalls = 32
	hostForm = `([a-z0-9](?:[a-z0-9.-]*[a-z0-9])?)`
)

var (
	wholeAddress = regex.New(`^` + hostForm + `(?::(\d{2,5}))?$`)
	inAnyURL     = regex.New(`([a-z][a-z0-9+]*):///?(?:[^/@\s"']*@)?` + hostForm + `(?::(\d{2,5}))?(?:[/?;,\s"']|$)`)
	wholeLine    = regex.New(`^"?([\w.-]+)"? ?[:=] ?["']?` + hostForm + `["',;]*$`)
	portLine     = regex.New(`(?i)^\s*"?[\w.-]*port"? ?[:=] ?["']?(\d{2,5})\b`)
	afterKey     = regex.New(`([\w.-]+)"?(?: ?[:=] ?| +)["']?` + hostForm + `(?::| port=|;[pP]ort=)(\d{2,5})\b`)

	// plainHostKeys end a key whose value is a host even without a port.
	plainHostKeys = strings.Fields(`host hosts hostname server servers addr address addresses endpoint endpoints url
		uri`)
	// switches turn a feature on or off, as in METRICS_ENDPOINT=true.
	switches = strings.Fields(`true false yes no on off none null enabled disabled auto`)
	// notCalled are the words of a key that holds the program's own address, its clients' or an image.
	notCalled = strings.Fields(`listen bind advertis public external no_proxy noproxy allow cors origin redirect
		callback issuer image repo root_url`)
	// hostlessSchemes are URL schemes that have a bucket, a path or a service registry's name in place of a host.
	hostlessSchemes = strings.Fields(`lb discovery consul xds s3 s3a gs gcs az abfs wasb file unix oci docker spiffe
		sqlite classpath`)
)

// Calls returns the addresses in some settings. Unlike In, it takes only words that are almost certainly hosts.
// A host takes its port from a setting of the same stem, as DB_HOST does from DB_PORT.
func Calls(settings []Setting) (calls []Call) {
	for _, s := range settings {
		for _, call := range s.calls() {
			if !strings.Contains(s.Value, "://") {
				call.Port = cmp.Or(call.Port, portBeside(s.Key, settings))
			}
			// A proxy's configuration may define a name of its own, as in "upstream pool {".
			defines := func(other Setting) bool { return strings.Contains(other.Value, " "+call.Host+" {") }
			hasRoomAndIsNew := len(calls) < maxCalls && !slices.Contains(calls, call)
			if hasRoomAndIsNew && isHost(call.Host) && !slices.ContainsFunc(settings, defines) {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

func (s Setting) calls() (calls []Call) {
	plain := endsIn(s.Key, plainHostKeys)
	if !plain && !strings.ContainsAny(s.Value, ":=") && !strings.Contains(s.Value, ".svc") || isNotCalled(s.Key) {
		return nil
	}
	for item := range strings.SplitSeq(s.Value, ",") {
		found := wholeAddress.FindStringSubmatch(strings.TrimSpace(item))
		if found == nil {
			return s.callsInText()
		}
		if found[2] == "" && slices.Contains(switches, found[1]) {
			continue
		}
		if plain || found[2] != "" && leadsToHost(s.Key) || len(found[2]) > 3 || strings.Contains(found[1], ".svc") {
			calls = append(calls, Call{s.Key, found[1], found[2]})
		}
	}
	return calls
}

func (s Setting) callsInText() (calls []Call) {
	lines := strings.Split(s.Value, "\n")
	for i, line := range lines {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") || !strings.ContainsAny(line, ":=") {
			continue
		}
		found := wholeLine.FindStringSubmatch(line)
		if found != nil && endsIn(found[1], plainHostKeys) && !isNotCalled(found[1]) {
			// Only a port on the next line shows that the word is a host.
			if port := portLine.FindStringSubmatch(lines[min(i+1, len(lines)-1)]); port != nil {
				calls = append(calls, Call{s.Key, found[2], port[1]})
			}
		}
		for _, at := range inAnyURL.FindAllStringSubmatchIndex(line, maxCalls) {
			scheme, host := line[at[2]:at[3]], line[at[4]:at[5]]
			if !slices.Contains(hostlessSchemes, scheme) && !isNotCalled(line[max(0, at[0]-maxKey):at[0]]) {
				calls = append(calls, Call{s.Key, host, line[max(0, at[6]):max(0, at[7])]})
			}
		}
		for _, found := range afterKey.FindAllStringSubmatch(line, maxCalls) {
			if leadsToHost(found[1]) && !isNotCalled(found[1]) {
				calls = append(calls, Call{s.Key, found[2], found[3]})
			}
		}
	}
	return calls
}

// maxKey is how much of the text before a URL is taken for its key.
const maxKey = 32

func isNotCalled(key string) bool {
	key = strings.ToLower(key)
	return slices.ContainsFunc(notCalled, func(word string) bool { return strings.Contains(key, word) })
}

// IsPortOf reports whether a key holds the port for the host in another, as DB_PORT does for DB_HOST.
func IsPortOf(key, hostKey string) bool {
	stem := hostKey[:strings.LastIndexAny(hostKey, "_-.")+1]
	return len(strings.Trim(stem, "-")) > 0 && strings.EqualFold(key, stem+"port")
}

func portBeside(key string, settings []Setting) string {
	for _, s := range settings {
		if IsPortOf(s.Key, key) && portLength(s.Value) == len(s.Value) {
			return s.Value
		}
	}
	return ""
}
