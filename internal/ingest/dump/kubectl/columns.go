package kubectl

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// column is a heading of a table, and where it starts in its line.
type column struct {
	name  string
	start int
}

// phrases are the headings that hold a space, for headers whose spacing is lost.
var phrases = []string{
	"LAST SEEN", "FIRST SEEN", "NOMINATED NODE", "READINESS GATES", "NODE SELECTOR", "ACCESS MODES", "RECLAIM POLICY",
	"LAST SCHEDULE", "MIN AVAILABLE", "MAX UNAVAILABLE", "ALLOWED DISRUPTIONS", "SYNC STATUS", "HEALTH STATUS",
	"CREATED AT",
}

var (
	headerLine = regex.New(`^(?:NAME|NAMESPACE|LAST ?SEEN|EVENT)\s[A-Z0-9\s()%/_.-]+$`)
	wideGap    = regex.New(`\s{2,}|\t`)
)

func parseHeader(line string) []column {
	// A tool that wraps its output in JSON may leave a quote in front.
	if rest, quoted := strings.CutPrefix(strings.TrimLeft(line, " "), `"`); quoted {
		line = rest
	}
	if !headerLine.MatchString(strings.TrimSpace(line)) {
		return nil
	}
	spaced := strings.Contains(strings.TrimSpace(line), "  ")
	var columns []column
	at := 0
	for word := range strings.FieldsSeq(line) {
		start := at + strings.Index(line[at:], word)
		last := len(columns) - 1
		if last >= 0 && (spaced && line[at:start] == " " || slices.Contains(phrases, columns[last].name+" "+word)) {
			columns[last].name += " " + word
		} else {
			columns = append(columns, column{word, start})
		}
		at = start + len(word)
	}
	return columns
}

func hasColumns(columns []column, names ...string) bool {
	for _, name := range names {
		if !slices.ContainsFunc(columns, func(c column) bool { return c.name == name }) {
			return false
		}
	}
	return true
}

// kindColumns tell a kind by its columns. The first that fits wins.
var kindColumns = []struct{ kind, columns string }{
	{"Event", "TYPE,REASON,MESSAGE"}, {"Pod", "READY,STATUS,RESTARTS"},
	{"DaemonSet", "DESIRED,CURRENT,READY,UP-TO-DATE,AVAILABLE"}, {"Deployment", "UP-TO-DATE,AVAILABLE"},
	{"MachineSet", "DESIRED,CURRENT,READY,AVAILABLE"}, {"ReplicaSet", "DESIRED,CURRENT,READY"},
	{"Job", "COMPLETIONS,DURATION"}, {"CronJob", "SCHEDULE,SUSPEND"}, {"Service", "TYPE,CLUSTER-IP"},
	{"Node", "STATUS,ROLES,VERSION"}, {"PersistentVolume", "RECLAIM POLICY,CLAIM"},
	{"PersistentVolumeClaim", "STATUS,VOLUME,CAPACITY"}, {"HorizontalPodAutoscaler", "REFERENCE,MINPODS"},
	{"PodDisruptionBudget", "ALLOWED DISRUPTIONS"}, {"EndpointSlice", "ADDRESSTYPE"}, {"Endpoints", "ENDPOINTS"},
	{"Ingress", "HOSTS,ADDRESS"}, {"StorageClass", "PROVISIONER"}, {"ServiceAccount", "SECRETS"},
	{"Secret", "TYPE,DATA"}, {"ConfigMap", "DATA"}, {"APIService", "SERVICE,AVAILABLE"},
	{"ClusterOperator", "AVAILABLE,PROGRESSING,DEGRADED,VERSION"},
	{"ClusterVersion", "AVAILABLE,PROGRESSING,SINCE,STATUS"}, {"TigeraStatus", "AVAILABLE,PROGRESSING,DEGRADED"},
	{"MachineConfigPool", "UPDATED,UPDATING,DEGRADED"}, {"Machine", "PHASE,REGION,ZONE"},
	{"Machine", "PROVIDERID,PHASE"}, {"Application", "SYNC STATUS,HEALTH STATUS"}, {"Certificate", "READY,SECRET"},
	{"NetworkPolicy", "POD-SELECTOR"}, {"ResourceQuota", "REQUEST,LIMIT"}, {"Lease", "HOLDER"},
	{"IngressClass", "CONTROLLER,PARAMETERS"},
}

func kindByColumns(columns []column) kinds.Kind {
	for _, known := range kindColumns {
		if hasColumns(columns, strings.Split(known.columns, ",")...) {
			return kinds.KindOf(known.kind)
		}
	}
	return kinds.Kind{}
}

// Patterns of the cells that can be told by their form.
const (
	agePattern    = `(?:(?:\d+[smhdy]){1,3}|<unknown>|<invalid>)`
	seriesPattern = agePattern + `(?: \(x\d+ over ` + agePattern + `\))?`
	truthPattern  = `(?:True|False|Unknown|true|false)`
	namePattern   = `(?:[A-Za-z][\w.-]*/)?[a-z0-9](?:[-a-z0-9.:]*[a-z0-9])?`
	prosePattern  = `.*?`
)

// cellForm is the pattern of a cell, and whether a row always has it.
func cellForm(name string, last bool) (pattern string, required bool) {
	switch name {
	case "NAME", "OBJECT":
		return namePattern + `(?: \(default\))?`, true
	case "NAMESPACE":
		return `[a-z0-9][-a-z0-9]*`, false
	case "AGE", "SINCE", "FIRST SEEN":
		return agePattern, name != "SINCE"
	case "LAST SEEN", "LASTSEEN":
		return seriesPattern, true
	case "DURATION", "LAST SCHEDULE":
		return agePattern + `|<none>`, false
	case "RESTARTS":
		return `\d+(?: \(` + agePattern + ` ago\))?`, true
	case "READY", "AVAILABLE", "PROGRESSING", "DEGRADED", "SYNCED", "HEALTHY", "INSTALLED",
		"UPDATED", "UPDATING", "SUSPEND", "SUSPENDED":
		return truthPattern + `(?: \(\w+\))?|\d+(?:/\d+)?`, false
	case "DESIRED", "CURRENT", "UP-TO-DATE", "COUNT", "ACTIVE", "MINPODS", "MAXPODS", "REPLICAS":
		return `\d+`, false
	case "COMPLETIONS":
		return `\d+/\d+(?: of \d+)?`, true
	case "VERSION", "CAPACITY":
		return `v?\d\S*`, false
	case "IP", "INTERNAL-IP":
		return `[\d.]+|[\da-f]*:[\da-f:]+|<none>`, false
	case "REVISION":
		return `\S*[\d/]\S*`, false
	case "ACCESS MODES":
		return `R[WO][OXP,RW]*`, false
	case "CLAIM":
		return `\S+/\S+`, false
	case "VOLUMEATTRIBUTESCLASS":
		return `\S+`, true
	case "SELECTOR", "POD-SELECTOR":
		return `\S+(?: (?:in|notin) \S+)*`, false
	case "REQUEST":
		return `(?:[^l]|l[^i])\S*: \S+(?: (?:[^l]|l[^i])\S*: \S+)*`, false
	case "LIMIT":
		return `\S+: \S+(?: \S+: \S+)*`, false
	case "PORTS":
		return `80, 443|[\d,]+|<\w+>`, true
	case "ENDPOINTS", "HOSTS":
		return `\S+(?: \+ \d+ more\.\.\.)?`, false
	case "SCHEDULE":
		return `@\w+|(?:\S+ ){4}\S+`, true
	case "MESSAGE", "OS-IMAGE", "TARGETS":
		return prosePattern, false
	case "STATUS":
		if last {
			return prosePattern, false
		}
	}
	return `\S+`, false
}

// rowPattern matches a row whose cells are separated by single spaces, and whose
// blank cells are gone. optional is the operator for a cell that may be blank.
func rowPattern(columns []column, optional string) string {
	var pattern strings.Builder
	for i := 0; i < len(columns); i++ {
		form, required := cellForm(columns[i].name, i == len(columns)-1)
		// A claim shows its volume and its capacity together, or neither.
		if columns[i].name == "VOLUME" && i+1 < len(columns) && columns[i+1].name == "CAPACITY" {
			form, i = `\S+) (\d\S*`, i+1
		}
		if pattern.WriteString(`(?:(` + form + `) )`); !required {
			pattern.WriteString(optional)
		}
	}
	return pattern.String()
}

// aligned cuts a row where the header's columns start, if the row allows it.
func aligned(line string, columns []column) []string {
	cells := make([]string, len(columns))
	for i, c := range columns {
		if c.start >= len(line) {
			break
		}
		end := len(line)
		if i+1 < len(columns) {
			end = min(end, columns[i+1].start)
		}
		cells[i] = strings.TrimSpace(line[c.start:end])
		if i > 0 && (c.start < 2 || line[c.start-2:c.start] != "  ") || cells[i] != "" && line[c.start] == ' ' {
			return nil
		}
	}
	return cells
}
