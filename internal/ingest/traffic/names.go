package traffic

import (
	"cmp"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/redact"
)

// The most bytes of each text.
const (
	maxOperation = 120
	maxName      = 253
	maxErrorText = 200
)

// Each cache of names starts over when it holds cacheBytes. An entry costs entryBytes and its text.
const (
	cacheBytes = 16 << 20
	entryBytes = 256
	maxRelays  = 4096
)

// rawLabel is what a span says of itself, before redaction.
type rawLabel struct {
	name, route, host string
	kind              ptrace.SpanKind
	port              uint16
	outcome           outcome
}

// label is shared by the spans that say the same.
type label struct {
	operation, address string
	// errorText is not redacted yet, since few of them are ever shown.
	errorText string
	kind      ptrace.SpanKind
	outcome   outcome
}

// party is shared by the spans of one pod. Its hashes stay the same when the cache starts over.
type party struct {
	observation.Party
	id, service uint64
}

func newParty(p observation.Party) *party {
	hash := func(fields ...string) uint64 { return xxhash.Sum64String(strings.Join(fields, "\x00")) }
	return &party{
		Party:   p,
		id:      hash(p.Service, p.Namespace, p.Kind, p.Workload, p.Pod, p.IP, p.Node),
		service: hash(cmp.Or(p.Service, p.Workload, p.Pod, p.IP), p.Namespace),
	}
}

// sharesClock reports whether the times of two parties can be compared.
func (p *party) sharesClock(other *party) bool {
	same := func(a, b string) bool { return a != "" && a == b }
	return p.id == other.id || same(p.Node, other.Node) || same(p.IP, other.IP) ||
		same(p.Pod, other.Pod) && p.Namespace == other.Namespace
}

// cache spares redacting and storing one name many times.
type cache[K comparable, V any] struct {
	values map[K]*V
	bytes  int
}

func (c *cache[K, V]) put(key K, value *V, bytes int) {
	if c.bytes += bytes; c.values == nil || c.bytes > cacheBytes {
		c.values, c.bytes = map[K]*V{}, bytes
	}
	c.values[key] = value
}

// names makes labels and parties. Each method also returns the bytes that it newly took.
type names struct {
	redactor *redact.Redactor
	labels   cache[rawLabel, label]
	parties  cache[observation.Party, party]
	// relays are senders that have passed on the spans of others.
	relays map[string]bool
}

func (n *names) label(s *copied) (_ *label, bytes int) {
	l := n.labels.values[s.rawLabel]
	if l == nil {
		l = &label{kind: s.kind, outcome: s.outcome}
		l.operation, l.address = n.operation(s.name, s.route), n.address(s.host, s.port)
		bytes = entryBytes + len(s.name) + len(s.route) + 2*len(s.host) + len(l.operation)
		n.labels.put(s.rawLabel, l, bytes)
	}
	if s.errorText == "" {
		return l, bytes
	}
	own := *l
	own.errorText = s.errorText
	return &own, bytes + entryBytes/4 + len(s.errorText)
}

func (n *names) party(raw observation.Party) (_ *party, bytes int) {
	if p := n.parties.values[raw]; p != nil {
		return p, 0
	}
	clean := raw
	clean.Service, clean.IP = n.redactor.Text(raw.Service), n.redactor.Text(raw.IP)
	bytes = 2 * entryBytes
	fields := []*string{&clean.Service, &clean.Namespace, &clean.Workload, &clean.Pod, &clean.IP, &clean.Node}
	for _, field := range fields {
		bytes += len(*field)
		*field = shown(*field, maxName)
	}
	p := newParty(clean)
	n.parties.put(raw, p, bytes)
	return p, bytes
}

// directSender returns the address of the pod that made a batch, if it sent the batch itself.
// An SDK sends one resource at a time, so whoever has sent several is a collector.
func (n *names) directSender(b Batch) string {
	ip, err := netip.ParseAddr(b.Sender)
	if err != nil || ip.IsLoopback() || n.relays[b.Sender] {
		return ""
	}
	if len(b.resources) == 1 {
		return ip.Unmap().String()
	}
	if n.relays == nil || len(n.relays) == maxRelays {
		n.relays = map[string]bool{}
	}
	n.relays[b.Sender] = true
	return ""
}

func (n *names) operation(name, route string) string {
	if !strings.Contains(name, route) && !strings.Contains(name, "/") {
		name += " " + route // "GET" alone would put all routes together
	}
	name = n.redactor.Text(name)
	if path, _, found := strings.Cut(name, "?"); found && strings.Contains(path, "/") {
		name = path
	}
	return shown(foldIDs(name), maxOperation)
}

func (n *names) address(host string, port uint16) string {
	if _, _, err := net.SplitHostPort(host); err != nil && host != "" && port != 0 {
		host = net.JoinHostPort(strings.Trim(host, "[]"), strconv.Itoa(int(port)))
	}
	return shown(n.redactor.Text(host), maxName)
}

// shown makes a text fit to print. It keeps the start only, since the end may have been cut before redaction.
func shown(text string, limit int) string {
	if text = phrase.OneLine(strings.ToValidUTF8(text, "?")); len(text) > limit {
		return strings.ToValidUTF8(text[:redact.Boundary(text, limit)], "") + "…"
	}
	return text
}

// foldIDs replaces each word that differs from request to request: /users/42 becomes /users/{id}.
func foldIDs(name string) string {
	var folded strings.Builder
	for name != "" {
		end := strings.IndexAny(name, "/ :=,;()'\"")
		if end < 0 {
			end = len(name)
		}
		if isID(name[:end]) {
			folded.WriteString("{id}")
		} else {
			folded.WriteString(name[:end])
		}
		next := min(end+1, len(name))
		folded.WriteString(name[end:next])
		name = name[next:]
	}
	return folded.String()
}

// isID knows numbers, hashes, UUIDs and mail addresses. It leaves v1, s3 and sha256 alone.
func isID(word string) bool {
	const minDigits, minHex = 4, 8
	digits, hex := 0, true
	for _, r := range word {
		if unicode.IsDigit(r) {
			digits++
		} else if !strings.ContainsRune("abcdefABCDEF-", r) {
			hex = false
		}
	}
	return digits >= minDigits || digits > 0 && (digits == len(word) || hex && len(word) >= minHex) ||
		strings.IndexByte(word, '@') > 0
}
