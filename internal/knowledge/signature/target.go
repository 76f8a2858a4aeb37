package signature

import (
	"cmp"
	"net"
	"net/netip"
	"strings"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// Target is where a failed call went. Any part may be unknown.
type Target struct {
	Host, IP, Port string
}

// Known reports whether there is a name or an address.
func (t Target) Known() bool { return t.Name() != "" }

// Name is the host, or else its address.
func (t Target) Name() string { return cmp.Or(t.Host, t.IP) }

// String is host:port.
func (t Target) String() string {
	if t.Port == "" || !t.Known() {
		return t.Name()
	}
	return net.JoinHostPort(t.Name(), t.Port)
}

// Local reports whether the call never left the pod or its node.
func (t Target) Local() bool {
	ip, err := netip.ParseAddr(t.Name())
	return t.Host == "localhost" || err == nil && (ip.IsLoopback() || ip.IsUnspecified() || ip.IsLinkLocalUnicast())
}

func namesTarget(cause diagnosis.Cause) bool {
	switch cause.Base() {
	case diagnosis.DNSTimeout, diagnosis.DNSNotFound, diagnosis.ConnectTimeout, diagnosis.ConnectionRefused,
		diagnosis.NetworkUnreachable, diagnosis.TLSError, diagnosis.ResponseTimeout, diagnosis.WebhookUnavailable,
		diagnosis.RateLimited, diagnosis.Unauthorized, diagnosis.APIUnavailable, diagnosis.LeaderElectionLost:
		return true
	default:
		return false
	}
}

const (
	ipv4     = `\d{1,3}(?:\.\d{1,3}){3}`
	address  = `(?:` + ipv4 + `|\[[0-9a-f:]+\])`
	hostName = `[a-z0-9_][\w.-]*`
)

// targetForms are the ways in which runtimes and drivers name a target, the most telling first.
var targetForms = compileAll(
	`\blookup (?P<host>`+hostName+`)(?: on |:)`,
	`\b(?:Get|Post|Put|Patch|Delete|Head):? \\?"?(?P<scheme>https?)://(?:[^/@\s]*@)?`+
		`(?P<host>`+hostName+`|`+address+`)(?::(?P<port>\d+))?`,
	`server at "(?P<host>[^"]+)"(?: \((?P<ip>[^)]+)\))?, port (?P<port>\d+)`,
	`running on host "(?P<host>[^"]+)"(?: \((?P<ip>[^)]+)\))? and accepting\s+TCP/IP connections on port (?P<port>\d+)`,
	`^nc: (?P<host>`+hostName+`) \((?P<ip>`+ipv4+`):(?P<port>\d+)\)`,
	"connect to `(?:host=(?P<host>[\\w.-]+)|[^`]*`: \\S+ \\((?P<host>[\\w.-]+)\\))",
	`\bhost=['"]?(?P<host>`+hostName+`)['"]?,? port=(?P<port>\d+)`,
	`\bdial(?:ing)? (?:tcp|udp)[46]? (?P<host>`+hostName+`|`+address+`):(?P<port>\d+)`,
	`\b(?P<host>[a-z][\w.-]*)/(?P<ip>`+ipv4+`|<unresolved>):(?P<port>\d+)`,
	`\bE(?:CONNREFUSED|TIMEDOUT|HOSTUNREACH|NETUNREACH|CONNRESET) (?P<host>[\w.:-]+):(?P<port>\d+)`,
	`\b(?:ENOTFOUND|EAI_AGAIN) (?P<host>`+hostName+`)`,
	`server (?:on|host) '(?P<host>[^':]+)(?::(?P<port>\d+))?'`,
	`\b(?:connect(?:ion|ing)?|reach) (?:to |with )?(?:host |server |\w+ (?:server )?at )?`+
		`['"]?(?P<host>`+hostName+`)['"]?(?::| port |, port )(?P<port>\d{2,5})\b`,
	`\(['"](?P<host>`+hostName+`)['"], (?P<port>\d{2,5})\)`,
	`\b(?P<scheme>https?|postgres(?:ql)?|mysql|mariadb|rediss?|mongodb|amqps?|nats|grpc|tcp|ldaps?|sqlserver)://`+
		`(?:[^/@\s]*@)?(?P<host>`+hostName+`|`+address+`)(?::(?P<port>\d+))?`,
	`(?P<host>`+address+`):(?P<port>\d{2,5})\b`,
	`(?:^|[\s"'(\[=\x60])(?P<host>[a-z][a-z0-9-]*(?:\.[a-z0-9-]+)*):(?P<port>\d{2,5})(?:[\s"')\],:\x60]|\.?$)`,
)

var (
	proxyDial = regex.New(`proxyconnect tcp: `)
	// notATarget is a place in source code, or a link to documentation.
	notATarget = regex.New(`(?i)\.(?:go|py|js|ts|java|rb|rs|php|cs|cc|cpp|c|h|conf|ya?ml|sh|ex|erl|scala|kt)$|` +
		`^(?:line|code|error|failed|failure|timeout|status|pid|node)$|^(?:docs?|www)\.|` +
		`^(?:github\.com|aka\.ms|sqlalche\.me)$`)
	// socketPair is "local->remote", of which only the second is a target.
	socketPair = regex.New(address + `:\d+->`)
)

func compileAll(patterns ...string) []*regex.Regexp {
	compiled := make([]*regex.Regexp, len(patterns))
	for i, pattern := range patterns {
		compiled[i] = regex.New("(?i)" + pattern)
	}
	return compiled
}

// findTarget starts from the host and port that a rule captured, if any.
func findTarget(text, host, port string) Target {
	if at := proxyDial.FindStringIndex(text); at != nil {
		text = text[at[1]:]
	}
	text = socketPair.ReplaceAllString(text, "")
	t := Target{Port: port}
	t.take(host)
	// Under a lookup, the addresses in the text are the resolver's.
	resolving := strings.Contains(text, "lookup ")
	for _, form := range targetForms {
		groups := lastTarget(form, text)
		named := groups["host"]
		if named == "" || resolving && groups["port"] == "53" {
			continue
		}
		isSame := named == t.Host || strings.Trim(named, "[]") == t.IP
		if !t.Known() || isSame || t.IP == "" && isAddress(named) {
			t.take(named)
			t.take(strings.TrimPrefix(groups["ip"], "<unresolved>"))
			t.Port = cmp.Or(t.Port, groups["port"], map[string]string{"http": "80", "https": "443"}[groups["scheme"]])
		}
	}
	return t
}

func lastTarget(form *regex.Regexp, text string) map[string]string {
	var last map[string]string
	for _, found := range form.FindAllStringSubmatch(text, 16) {
		groups := map[string]string{}
		for i, name := range form.Std().SubexpNames() {
			groups[name] = cmp.Or(groups[name], found[i])
		}
		if !notATarget.MatchString(groups["host"]) {
			last = groups
		}
	}
	return last
}

func (t *Target) take(name string) {
	if isAddress(name) {
		t.IP = cmp.Or(t.IP, strings.Trim(name, "[]"))
	} else {
		t.Host = cmp.Or(t.Host, strings.TrimSuffix(name, "."))
	}
}

func isAddress(name string) bool {
	_, err := netip.ParseAddr(strings.Trim(name, "[]"))
	return err == nil
}
