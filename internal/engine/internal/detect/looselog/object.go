package looselog

import (
	"cmp"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// The fields in which a controller's log, or an event that it records, names the object that an error is about.
var (
	kindField = regex.New(`(?:"(?:controllerKind|reconciler kind|reconcilerKind)": ?` +
		`|ObjectReference\{Kind:)"(\w+)"`)
	controllerField = regex.New(`"controller": ?"(\w+)"`)
	groupField      = regex.New(`"(?:controllerGroup|reconciler group|reconcilerGroup)": ?"([\w.-]+)"`)
	versionField    = regex.New(`\bAPIVersion:"([\w./-]+)"`)
	nameField       = regex.New(`(?:"name": ?|\bName:)"([-a-z0-9.]+)"`)
	namespaceField  = regex.New(`(?:"namespace": ?|\bNamespace:)"([-a-z0-9]+)"`)
)

// objectIn returns the object that the record with an error names, or zero.
func objectIn(log *store.Log, message string) diagnosis.Ref {
	// A record's message is joined from several of its fields, so only its end is there as written.
	end := message[strings.LastIndex(message, ": ")+1:]
	for record := range strings.Lines(log.Text) {
		field := func(form *regex.Regexp) string {
			if found := form.FindStringSubmatch(record); found != nil {
				return found[1]
			}
			return ""
		}
		// A controller is usually named after its kind.
		known, _ := kinds.KnownKind(field(controllerField))
		kind := cmp.Or(field(kindField), known.Name)
		holdsError := strings.Contains(strings.ReplaceAll(record, `\"`, `"`), strings.TrimSpace(end))
		if !holdsError || kind == "" || field(nameField) == "" {
			continue
		}
		ref := diagnosis.Ref{
			APIVersion: cmp.Or(field(versionField), known.APIVersion), Kind: kind,
			Namespace: field(namespaceField), Name: field(nameField),
		}
		if group := field(groupField); group != "" {
			ref.APIVersion = group + "/v1"
		}
		return ref
	}
	return diagnosis.Ref{}
}

var unservedAPI = regex.New(`resource list for ([a-z0-9.-]+)/(v\w+): `)

// meantBy returns the object that an error implies: the account that is denied, the node whose kubelet is called,
// or the API that does not answer.
func meantBy(f *finding.Finding) diagnosis.Ref {
	account, isAccount := strings.CutPrefix(f.Captured("user"), "system:serviceaccount:")
	namespace, name, _ := strings.Cut(account, ":")
	switch api := unservedAPI.FindStringSubmatch(f.Message); {
	case isAccount && f.Is(diagnosis.Forbidden):
		return diagnosis.Ref{APIVersion: "v1", Kind: "ServiceAccount", Namespace: namespace, Name: name}
	case f.Target.Port == "10250" && f.Target.Host != "":
		return diagnosis.Ref{APIVersion: "v1", Kind: "Node", Name: f.Target.Host}
	case api != nil && f.Is(diagnosis.APIUnavailable):
		return diagnosis.Ref{APIVersion: "apiregistration.k8s.io/v1", Kind: "APIService", Name: api[2] + "." + api[1]}
	}
	return diagnosis.Ref{}
}
