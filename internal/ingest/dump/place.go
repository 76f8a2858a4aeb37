package dump

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rootspan/rootspan/internal/ingest/dump/kubectl"
	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// namesDefault reports whether the input may itself speak of the namespace default. If it does not, that name
// can only stand for a namespace that it left out. This must be asked before the views are placed.
func (s *store) namesDefault() bool {
	const name = metav1.NamespaceDefault
	// Events, watches and spans name their namespace, which may be that one.
	if len(s.eventCounts)+len(s.timelines) > 0 || len(s.snapshot)+len(s.views.all)+len(s.logs.all) == 0 {
		return true
	}
	hasObjects := len(s.snapshot)+len(s.views.all) > 0
	inLog := func(held *heldLog) bool {
		if held.name != "" || hasObjects {
			return cmp.Or(held.namespace, held.file.namespace) == name
		}
		text, err := s.textOf(held)
		return err != nil || strings.Contains(text, name)
	}
	inView := func(v heldView) bool { return cmp.Or(v.ref.Namespace, v.file.namespace) == name }
	return slices.ContainsFunc(s.snapshot, func(e *entry) bool { return e.Namespace == name }) ||
		slices.ContainsFunc(s.views.all, inView) || slices.ContainsFunc(s.logs.all, inLog)
}

// placeViews gives each view the namespace and the name that it left out.
func (s *store) placeViews(known *directory) {
	for i := range s.views.all {
		if s.views.all[i].ref.Name == "" {
			s.views.all[i].nameByMessage()
		}
	}
	namespaces := map[string]string{}
	named := map[string][]observation.Ref{}
	for _, v := range s.views.all {
		if v.ref.Namespace != "" {
			namespaces[strings.ToLower(v.ref.Kind)+"/"+v.ref.Name] = v.ref.Namespace
		}
	}
	// All the objects that one file shows with no namespace are in the same namespace.
	ofFile := map[*scroll]string{}
	for i := range s.views.all {
		v := &s.views.all[i]
		kind, isKnown := kinds.KnownKind(v.ref.Kind)
		if isKnown && !kind.ClusterScoped && v.rank <= kubectl.Row && v.rank != kubectl.Manifest {
			v.ref.Namespace = cmp.Or(v.ref.Namespace, v.file.namespace)
		}
		if o := known.find(v.ref.Kind, "", v.ref.Name); v.ref.Namespace == "" {
			if v.ref.Namespace = namespaces[strings.ToLower(v.ref.Kind)+"/"+v.ref.Name]; o != nil {
				v.ref.Namespace = cmp.Or(v.ref.Namespace, o.Namespace)
			}
			ofFile[v.file] = cmp.Or(ofFile[v.file], v.ref.Namespace)
		}
	}
	for i := range s.views.all {
		v := &s.views.all[i]
		if kind, isKnown := kinds.KnownKind(v.ref.Kind); kind.ClusterScoped {
			v.ref.Namespace = ""
		} else if v.ref.Namespace == "" && v.rank != kubectl.Complete && isKnown {
			v.ref.Namespace = cmp.Or(ofFile[v.file], metav1.NamespaceDefault)
		}
		refs := named[v.ref.Kind]
		needsAnother := len(refs) == 0 || len(refs) == 1 && refs[0].Name != v.ref.Name
		if v.ref.Name != "" && v.rank != kubectl.Implied && needsAnother {
			named[v.ref.Kind] = append(refs, v.ref)
		}
	}
	s.nameViews(named)
}

// nameViews gives a nameless view the name of the only object of its kind, or of the only pod that is not well.
func (s *store) nameViews(named map[string][]observation.Ref) {
	strangers, all := 0, slices.Concat(slices.Collect(maps.Values(named))...)
	if unwell := s.unwellPods(); len(unwell) == 1 {
		named["Pod"] = unwell
	}
	for i := range s.views.all {
		v := &s.views.all[i]
		switch refs := named[v.ref.Kind]; {
		case v.ref.Name != "":
		case v.ref.Kind == anyKind && len(all) == 1:
			v.ref = all[0]
		case len(refs) == 1 && v.rank != kubectl.Complete:
			v.ref.Namespace, v.ref.Name = refs[0].Namespace, refs[0].Name
		case v.rank != kubectl.Complete || strangers == 0:
			v.ref.Name = observation.Nameless
			strangers++
		default:
			strangers++
			v.ref.Name = fmt.Sprintf("%s %d", observation.Nameless, strangers)
		}
	}
}

// unwellPods returns the first two pods whose rows show them neither ready nor done.
func (s *store) unwellPods() (refs []observation.Ref) {
	for _, v := range s.views.all {
		if v.ref.Kind != "Pod" || v.rank != kubectl.Row || len(refs) == 2 || slices.Contains(refs, v.ref) {
			continue
		}
		status := gjson.GetBytes(v.data, "Object.status")
		if status.Get("phase").Str != "Succeeded" && status.Get(`conditions.#(type=="Ready").status`).Str != "True" {
			refs = append(refs, v.ref)
		}
	}
	return refs
}

// namesInMessages find an object's namespace and name in what Kubernetes says of it, within a view's JSON.
var namesInMessages = map[string]*regex.Regexp{
	"Pod":                   regex.New(`\bpod=(?P<name>[-a-z0-9.]+)_(?P<namespace>[-a-z0-9]+)\(`),
	"PersistentVolumeClaim": regex.New(`for claim \\"(?P<namespace>[-a-z0-9]+)/(?P<name>[-a-z0-9.]+)`),
}

func (v *heldView) nameByMessage() {
	if form := namesInMessages[v.ref.Kind]; form != nil {
		if found := form.Std().FindSubmatch(v.data); found != nil {
			v.ref.Namespace = string(found[form.Std().SubexpIndex("namespace")])
			v.ref.Name = string(found[form.Std().SubexpIndex("name")])
		}
	}
}
