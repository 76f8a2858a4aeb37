package dump

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/ingest/dump/document"
	"github.com/rootspan/rootspan/internal/ingest/dump/kubectl"
	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/nested"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

func (s *scroll) taker() document.Taker {
	return document.Taker{Prepare: s.store.prepare, Sibling: s.store.sibling, Take: s.part}
}

// part takes a document, or a piece of a list.
func (s *scroll) part(p document.Part) {
	switch p.Role {
	case document.Item:
		if len(p.Head) == 0 && isCondition(p.Value) {
			p.Role, p.Value = document.Whole, tree{"conditions": []any{p.Value}}
			s.value(p, &s.documents)
			return
		}
		s.item(p)
	case document.ListEnd:
		s.endList(p)
	case document.Whole:
		if p.Damage != nil && (p.Damage.OverLimit || looksLikeObject(p.Source)) {
			s.damage(p.Damage, p.Value != nil)
			s.documents.doubtful = true
			s.value(p, &s.documents)
		} else if p.Damage != nil && !isStatus(p.Value) || !s.value(p, &s.documents) {
			for _, line := range p.Source {
				s.loose.add(line)
			}
		}
	}
}

var objectKey = regex.New(`(?:^[ -]*|")(?:apiVersion|metadata|involvedObject)"?:(?: ?[{"]| \w|$)|` +
	`"type": ?"(?:ADDED|MODIFIED|DELETED)"`)

// looksLikeObject tells whether text that does not parse is a damaged object, and not a log.
func looksLikeObject(source []lines.Line) bool {
	return slices.ContainsFunc(source, func(line lines.Line) bool {
		return objectKey.MatchString(line.Text) &&
			!strings.Contains(line.Text, `"level"`) && !strings.Contains(line.Text, `"msg"`)
	})
}

func (s *scroll) damage(d *document.Damage, salvaged bool) {
	outcome := "; this part was left out"
	if salvaged {
		outcome = "; the rest was read"
	}
	if s.damagedLine != d.Line {
		s.store.gaps.unreadable(s.at.name, d.Line, d.Reason+outcome)
	}
	s.damagedLine = d.Line
}

func (s *scroll) item(p document.Part) {
	if p.Damage != nil {
		s.damage(p.Damage, !p.Damage.OverLimit)
		s.list.doubtful = true
	}
	if !s.value(p, &s.list) && p.Damage == nil {
		s.foreignItems++
	}
}

func (s *scroll) endList(p document.Part) {
	list := s.list
	if p.Damage != nil {
		s.damage(p.Damage, true)
		list.doubtful = true
	}
	if s.foreignItems > 0 {
		s.store.gaps.skipped(s.at.name, p.Line, "a list with items that are not Kubernetes objects")
		list.doubtful = true
	} else if has(p.Value, "kind") || has(p.Value, "metadata") {
		s.understood++
	}
	s.list, s.foreignItems, s.batch = census{}, 0, nil

	if list.doubtful || s.command.Narrowed() || nested.Text(p.Value, "metadata", "continue") != "" {
		s.request.doubt()
		return
	}
	if list.objects == 0 {
		s.request.foundNothing()
	}
	kind := listedKind(p.Value)
	s.store.listings.add(s.at.name, list.whole(true, kind.Name != "")...)
	namespace := s.listedNamespace(p.Value)
	isNamespacedKind := kind.Name != "" && kind.Name != "Event" && !kind.ClusterScoped
	if list.objects == 0 && namespace != "" && isNamespacedKind {
		s.store.listings.add(s.at.name, scope{kind.APIVersion, kind.Name, namespace})
	}
}

// listedKind is the kind of the items of a typed list, such as PodList.
func listedKind(list tree) kinds.Kind {
	name, typed := strings.CutSuffix(nested.Text(list, "kind"), "List")
	if !typed || name == "" {
		return kinds.Kind{}
	}
	kind, _ := kinds.KnownKind(name)
	return kinds.Kind{
		APIVersion: cmp.Or(nested.Text(list, "apiVersion"), kind.APIVersion),
		Name:       name, ClusterScoped: kind.ClusterScoped,
	}
}

// listedNamespace is the namespace of an empty list, where its link or its path gives it.
func (s *scroll) listedNamespace(list tree) string {
	for _, path := range []string{nested.Text(list, "metadata", "selfLink"), s.at.name} {
		if _, rest, found := strings.Cut(path, "/namespaces/"); found {
			if namespace, _, inside := strings.Cut(rest, "/"); inside {
				return namespace
			}
		}
	}
	return ""
}

// value takes a decoded document or item, and reports whether it was understood.
func (s *scroll) value(p document.Part, counted *census) bool {
	if s.telemetryValue(p) {
		return true
	}
	obj := p.Value
	if p.Prepared == nil {
		normalise(obj)
	}
	switch {
	case obj == nil:
		return false
	case s.watchEvent(p), s.inlineList(p), s.aside(p), s.recordedValue(p):
	default:
		if obj = wrapFragment(withMetadata(obj)); !isObject(obj) {
			return false
		}
		s.object(p, obj, counted)
	}
	s.understood++
	return true
}

func (s *scroll) watchEvent(p document.Part) bool {
	line, event := p.Line, p.Value
	obj, _ := event["object"].(tree)
	change := strings.ToUpper(nested.Text(event, "type"))
	switch {
	case change == "" || has(event, "metadata") || !has(obj, "kind") && !has(obj, "metadata"):
		return false
	case !slices.Contains([]string{"ADDED", "MODIFIED", "DELETED", "BOOKMARK", "ERROR"}, change):
		s.store.gaps.unreadable(s.at.name, line, "a watch event whose type is not ADDED, MODIFIED or DELETED")
	case change == "BOOKMARK":
	case change == "ERROR":
		s.store.gaps.add(observation.HistoryLost, s.at.name, line, "the watch failed: "+nested.Text(obj, "message"))
	case !s.identify(obj, nil) || !has(obj, "metadata", "name"):
		s.store.gaps.unreadable(s.at.name, line, "a watch event whose object has no kind or no name")
	case !nested.Time(event, "time").IsZero():
		s.store.addWatched(s, nested.Time(event, "time"), obj, change == "DELETED")
	case change == "DELETED":
		s.store.removeObject(s, obj)
	default:
		s.store.addObject(s, document.Part{Value: obj, Size: p.Size}, false)
	}
	s.holdsDump = true
	return true
}

// inlineList takes a list that was not read item by item: an empty one, one in
// flow style, or one inside another.
func (s *scroll) inlineList(p document.Part) bool {
	items, present := p.Value["items"]
	if !present || has(p.Value, "metadata", "name") || !has(p.Value, "metadata") && !has(p.Value, "kind") {
		return false
	}
	outer, outerForeign := s.list, s.foreignItems
	s.list, s.foreignItems = census{doubtful: p.Damage != nil}, 0
	for _, item := range nested.List(items) {
		fields, _ := item.(tree)
		size := p.Size / len(nested.List(items))
		s.item(document.Part{Role: document.Item, Line: p.Line, Size: size, Value: fields, Head: p.Value})
	}
	s.endList(document.Part{Role: document.ListEnd, Line: p.Line, Value: p.Value})
	s.list, s.foreignItems = outer, outerForeign
	return true
}

// aside takes the documents of a dump that are not objects.
func (s *scroll) aside(p document.Part) bool {
	doc := p.Value
	version := cmp.Or(
		nested.Text(doc, "serverVersion", "gitVersion"),
		nested.Text(doc, "info", "gitVersion"),
		nested.Text(doc, "gitVersion"),
	)
	switch {
	case version != "" || has(doc, "clientVersion"):
		s.store.serverVersion = cmp.Or(version, s.store.serverVersion)
	case len(doc) == 1 && p.Role == document.Whole && !nested.Time(doc, "time").IsZero():
		s.store.sawClock(nested.Time(doc, "time")) // when the dump was taken
	case nested.Text(doc, "kind") == "Status" && nested.Text(doc, "status") == "Failure":
		s.refusal(p.Line, nested.Text(doc, "message"))
	case strings.HasPrefix(nested.Text(doc, "apiVersion"), "audit.k8s.io/"):
		if s.understood == 0 {
			s.store.gaps.skipped(s.at.name, 0, "audit logs are not read")
		}
	default:
		return false
	}
	return true
}

// refusal notes the API server's answer in place of the objects that were asked for.
func (s *scroll) refusal(line int, message string) {
	s.request.doubt()
	status := observation.Unreadable
	if strings.Contains(message, "forbidden") {
		status = observation.Forbidden
	}
	s.store.gaps.add(status, s.at.name, line, message)
}

// identify gives an object its kind and API version, where they can be inferred.
func (s *scroll) identify(obj, list tree) bool {
	kind := kinds.Kind{Name: nested.Text(obj, "kind")}
	if kind.Name != "" && nested.Text(obj, "apiVersion") != "" {
		return true
	}
	asked, _ := s.command.Target()
	if kind.Name != "" {
		kind.APIVersion = kinds.KindOf(kind.Name).APIVersion
	}
	kind = cmp.Or(kind, listedKind(list), asked, kindByShape(obj), kindByPath(s.at))
	obj["kind"], obj["apiVersion"] = kind.Name, cmp.Or(nested.Text(obj, "apiVersion"), kind.APIVersion)
	return kind.Name != ""
}

func (s *scroll) object(p document.Part, obj tree, counted *census) {
	whole := has(obj, "kind") && has(obj, "apiVersion")
	identified := s.identify(obj, p.Head)
	if identified && has(obj, "metadata", "name") {
		s.subject = nested.Ref(obj)
	}
	isIntactPiece := !identified && s.damagedLine == 0 && p.Role == document.Whole
	switch {
	case isIntactPiece && s.continuesSubject(obj):
		s.fragment(obj, false)
	case isIntactPiece && !has(obj, "metadata") && has(obj, "status", "conditions"):
		obj["kind"] = anyKind
		s.fragment(obj, false)
	case !identified:
		counted.doubtful = true
		if p.Damage == nil {
			s.store.gaps.unreadable(s.at.name, p.Line,
				"an object with no kind, and none could be inferred; add its kind and apiVersion")
		}
	case has(obj, "metadata", "name") && !neverApplied(obj):
		counted.add(s.subject)
		s.request.saw(s.subject)
		s.holdsDump = true
		s.noteTimes(obj)
		p.Value = obj
		s.store.addObject(s, p, p.Damage != nil)
	case s.damagedLine > 0 && !whole && !has(obj, "metadata", "name"):
		// This is the remainder of a damaged object, for which a gap was already noted.
	default:
		counted.doubtful = true
		s.fragment(obj, whole)
	}
}

// fragment keeps a manifest or a nameless piece of an object, to be merged
// with other views of the same.
func (s *scroll) fragment(obj tree, whole bool) {
	meta := branch(obj, "metadata")
	kind, name := s.command.Target()
	if !has(meta, "name") && name != "" && strings.EqualFold(kind.Name, nested.Text(obj, "kind")) {
		meta["name"] = name
	}
	if namespace := s.command.Flag("namespace"); !has(meta, "namespace") && namespace != "" {
		meta["namespace"] = namespace
	}
	rank := kubectl.Fragment
	if neverApplied(obj) {
		rank = kubectl.Manifest
	} else if whole {
		rank = kubectl.Complete
	}
	s.noteTimes(obj)
	s.store.addView(s, kubectl.View{Rank: rank, Object: obj})
}
