package dump

import (
	"strconv"
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// owner is what is known of whose log a text is. Any part may be empty.
type owner struct {
	kind, namespace, name, container string
	previous                         bool
	// selector is a label selector that stands in for the name.
	selector string
	// fromNode marks a runtime's own file, of which there is one for each run.
	// run is its number, where the path gives it.
	fromNode bool
	run      int
}

const (
	label     = `[a-z0-9][-a-z0-9]*`
	subdomain = `[a-z0-9][-a-z0-9.]*`
)

// layouts are the paths at which tools put the log of a container.
var layouts = func() []*regex.Regexp {
	const (
		namespace = `(?P<namespace>` + label + `)`
		pod       = `(?P<pod>` + subdomain + `)`
		container = `(?P<container>` + label + `?)`
	)
	var compiled []*regex.Regexp
	for _, layout := range []string{
		// OpenShift must-gather
		`namespaces/` + namespace + `/pods/` + pod + `/` + container +
			`/[^/]+/logs/(?:current|(?P<previous>previous))(?:\.insecure)?\.log`,
		// a node's /var/log, which `kind export logs` copies
		`pods/` + namespace + `_` + pod + `_[-0-9a-f]+/` + container + `/(?P<run>\d+)\.log`,
		`containers/` + pod + `_` + namespace + `_` + container + `-(?P<id>[0-9a-f]{64})\.log`,
		// Troubleshoot support bundles, and the layout that the manual suggests
		`logs/` + namespace + `/` + pod + `/` + container + `(?P<previous>[-.]previous)?\.log`,
		// kubectl cluster-info dump
		namespace + `/` + pod + `/logs\.txt`,
	} {
		compiled = append(compiled, regex.New(`(?:^|/)`+layout+`$`))
	}
	return compiled
}()

// ownerByLayout reads a path that says whose log a file is.
func ownerByLayout(at place) (owner, bool) {
	path := strings.Join(at.segments(), "/")
	if !strings.HasSuffix(path, ".log") && (!strings.HasSuffix(path, "/logs.txt") || at.depth < 2) {
		return owner{}, false
	}
	for _, layout := range layouts {
		match := layout.FindStringSubmatch(path)
		if match == nil {
			continue
		}
		part := func(name string) string {
			if i := layout.Std().SubexpIndex(name); i >= 0 {
				return match[i]
			}
			return ""
		}
		run, _ := strconv.Atoi(part("run"))
		return owner{
			kind: "Pod", namespace: part("namespace"), name: part("pod"), container: part("container"),
			previous: part("previous") != "", fromNode: part("run") != "" || part("id") != "", run: run,
		}, true
	}
	return owner{}, false
}

var logMarker = regex.New(`^==== START logs for (?:container (\S+) of pod )?([^/\s]+)/(\S+) ====`)

// ownerByMarker reads the line that `kubectl cluster-info dump` puts before a log.
func ownerByMarker(text string) (owner, bool) {
	if !strings.HasPrefix(text, "==== START") {
		return owner{}, false
	}
	match := logMarker.FindStringSubmatch(text)
	if match == nil {
		return owner{}, false
	}
	return owner{kind: "Pod", container: match[1], namespace: match[2], name: match[3]}, true
}

var (
	logName = regex.New(`(?i)(?:^|[^a-z])(?:logs?|stdout|stderr)(?:[^a-z]|$)`)
	// containerLogName matches kubectl_logs.txt, and a log that is named after a generated pod.
	containerLogName = regex.New(`(?:kubectl|pod|container)[-_. ]logs?|` +
		`-[bcdfghjklmnpqrstvwxz2456789]{5}(?:[-_.][-\w.]+)?\.log$`)
	otherOutputName = regex.New(`(?i)describe|events|yaml|json`)
	nodeName        = regex.New(`(?i)(?:^|[^a-z])(?:kubelet|journal|containerd|crio|docker|dmesg|serial|` +
		`syslog|kern|alternatives|images|audit|gather)(?:[^a-z]|$)`)
)

// namedAsLog reports whether a file's name says that it is a log.
func namedAsLog(at place) bool { return logName.MatchString(at.base()) }

// namedAsContainerLog reports whether a file's name says that it is one container's
// log and nothing else, whatever that container printed.
func namedAsContainerLog(at place) bool {
	return containerLogName.MatchString(at.base()) && !otherOutputName.MatchString(at.base())
}

// namedAsHostLog reports whether a file's name says that the log is not a container's.
func namedAsHostLog(at place) bool { return nodeName.MatchString(at.base()) }
