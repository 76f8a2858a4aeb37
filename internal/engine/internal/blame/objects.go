package blame

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/logread"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// passesOn reports whether a finding may be no more than a report of another.
func passesOn(f, cause *finding) bool {
	return f.Subject != cause.Subject && (f.Relayed || f.Cause.Base() == cause.Cause.Base())
}

// needed blames an object that the finding says it waits for.
func needed(g *graph, f *finding) ([]*finding, string) {
	var causes []*finding
	for _, ref := range f.Needs {
		e := cmp.Or(g.Find(ref), g.Get(ref.Kind, ref.Namespace, ref.Name))
		if e != nil && e.Kind == "Service" {
			causes = append(causes, g.behind(e)...)
		}
		if f.Stage != detect.Scheduling || is(f, diagnosis.VolumeUnbound) || f.IsVague() {
			causes = append(causes, where(g.on(e), func(cause *finding) bool {
				return cause.Subject != f.Subject && (!isLoop(f) || isLoop(cause) && f.Relayed)
			})...)
		}
	}
	if isLoop(f) {
		return causes, "an object that it deploys"
	}
	return causes, "an object that it waits for"
}

// producer blames what should have made a missing Secret or ConfigMap.
func producer(g *graph, f *finding) ([]*finding, string) {
	if !is(f, diagnosis.MissingReference) || len(f.Needs) == 0 {
		return nil, ""
	}
	missing := f.Needs[len(f.Needs)-1]
	var causes []*finding
	for _, kind := range g.Kinds() {
		for _, e := range g.InOrder(kind, cmp.Or(missing.Namespace, "-")) {
			if e.BuiltIn() && e.Kind != "Job" {
				break
			}
			if e == f.Subject || !g.makes(e, missing) {
				continue
			}
			own := where(g.on(e), func(other *finding) bool { return !slices.Contains(other.Needs, missing) })
			if causes = append(causes, own...); len(g.on(e)) == 0 {
				causes = append(causes, g.controllersDown(store.ControllerWords(e))...)
			}
		}
	}
	return causes, missing.Kind + " " + missing.Name + ", which was never made"
}

func (g *graph) makes(e *store.Entry, made diagnosis.Ref) bool {
	if e.Template != nil {
		return slices.ContainsFunc(e.Template.Spec.Containers, func(c observation.Container) bool { return logread.Names(strings.Join(c.Command, " "), made.Name) })
	}
	for _, named := range g.rules.For(e.Ref).Referents(e.Object) {
		if named.Kind == made.Kind && named.Name == made.Name {
			return named.Creates
		}
	}
	return e.Name == made.Name || strings.HasPrefix(made.Name, e.Name+"-") || strings.Contains(e.Get("spec").Raw, `"`+made.Name+`"`)
}

// sameObject folds what an object says of itself under what is wrong with its pods. A deadline outranks pods that only wait.
func sameObject(g *graph, f *finding) ([]*finding, string) {
	if f.Subject == nil {
		return nil, ""
	}
	silent := func(f *finding) bool {
		return !f.Relayed && (is(f, diagnosis.NoProgress) || f.InGracePeriod && (f.IsVague() || f.Confidence != diagnosis.High))
	}
	return where(g.bySubject[f.Subject], func(other *finding) bool {
		return f.Relayed && (!f.Overdue || !silent(other)) && !other.Relayed || silent(f) && other.Overdue || f.InGracePeriod && !other.InGracePeriod && !other.Relayed
	}), "its own pods"
}

// descendants blames what an object owns, at any depth.
func descendants(g *graph, f *finding) ([]*finding, string) {
	if f.Subject == nil || store.IsWorkload(f.Root) || f.Subject.Pod != nil {
		return nil, ""
	}
	return where(g.byOwner[f.Subject], func(child *finding) bool { return passesOn(f, child) }), "what it owns"
}

// referenced blames an object that the spec refers to.
func referenced(g *graph, f *finding) ([]*finding, string) {
	if f.Subject == nil {
		return nil, ""
	}
	var refs []diagnosis.Ref
	if !f.Subject.BuiltIn() {
		refs = references(f.Subject.Get("[spec,status.nodeRef]"), "", nil)
	}
	for _, named := range g.rules.For(f.Root).Referents(f.Subject.Object) {
		refs = append(refs, named.Ref)
	}
	var causes []*finding
	for _, ref := range refs {
		causes = append(causes, where(g.byName[ref.Name], func(other *finding) bool {
			fits := other.Root.Name == ref.Name && (ref.Kind == other.Root.Kind || ref.Kind == "" && !other.Root.BuiltIn()) &&
				(other.Root.Namespace == "" || other.Root.Namespace == cmp.Or(ref.Namespace, f.Root.Namespace))
			return fits && other.Subject != f.Subject && (passesOn(f, other) || logread.Names(f.Message, ref.Name) || is(f, diagnosis.MissingReference))
		})...)
	}
	return causes, "a reference in its spec"
}

// references finds the fields that refer to another object by convention: sourceRef, parentRefs, dependsOn.
func references(node gjson.Result, field string, found []diagnosis.Ref) []diagnosis.Ref {
	if name := node.Get("name").Str; name != "" && (strings.HasSuffix(field, "Ref") || strings.HasSuffix(field, "Refs") || field == "dependsOn" || node.Get("kind").Exists()) {
		return append(found, diagnosis.Ref{Kind: node.Get("kind").Str, Namespace: node.Get("namespace").Str, Name: name})
	}
	if node.IsObject() || node.IsArray() {
		node.ForEach(func(key, value gjson.Result) bool {
			found = references(value, cmp.Or(key.Str, field), found)
			return true
		})
	}
	return found
}

// controller blames the program that should be acting on an object.
func controller(g *graph, f *finding) ([]*finding, string) {
	if f.Subject != nil && f.Root.Kind == "Service" && is(f, diagnosis.NoController) {
		return slices.Concat(g.controllersDown([]string{"metallb"}), g.controllersDown([]string{"load", "balancer"}), g.controllersDown([]string{"cloud"})), itsController
	}
	name, through := awaitedController(f)
	if through == "" {
		return nil, ""
	}
	words := store.DistinctiveWords(name)
	if through != itsController {
		return g.controllersDown(words), through
	}
	return append(g.controllersDown(words), where(g.asides, func(note *finding) bool {
		// A controller that may not list the kind names it in its error.
		return strings.Contains(note.Message, name) || runs(note, words) && !note.IsCall()
	})...), through
}

// awaitedController names the controller that an object waits for, and says what it is to that object.
func awaitedController(f *finding) (name, through string) {
	if f.Subject == nil || f.Subject.Pod != nil || store.IsWorkload(f.Root) && !is(f, diagnosis.Finalizer) {
		return "", ""
	}
	provisioner, _ := f.Facts["provisioner"].(string)
	finalizer, _ := f.Facts["finalizer"].(string)
	switch {
	case provisioner != "":
		return provisioner, "its provisioner"
	case finalizer != "" && f.Message == "":
		domain, _, _ := strings.Cut(finalizer, "/")
		return domain, "the controller that should remove its finalizer"
	case is(f, diagnosis.NoController, diagnosis.NoProgress) && !f.Subject.BuiltIn():
		return f.Root.Group(), itsController
	}
	return "", ""
}

const itsController = "its controller"

func (g *graph) controllersDown(words []string) []*finding {
	down := g.once("controllers", func() []*finding {
		return where(slices.Concat(g.byKind["Deployment"], g.byKind["StatefulSet"]), func(f *finding) bool {
			return f.Severity == diagnosis.Critical && store.LooksLikeController(f.Subject)
		})
	})
	return g.once("controllers of "+strings.Join(words, " "), func() []*finding {
		return where(down, func(f *finding) bool { return runs(f, words) })
	})
}

// runs reports whether a finding is on the controller that goes by those words.
func runs(f *finding, words []string) bool {
	return len(words) > 0 && store.LooksLikeController(f.Subject) && 2*store.Likeness(f.Subject, words) >= len(words)
}

var nameLike = regexp.MustCompile(`[a-z0-9][a-z0-9.-]*[a-z0-9]`)

// named blames an object that the message names.
func named(g *graph, f *finding) ([]*finding, string) {
	if !f.Relayed {
		return nil, ""
	}
	spoken := strings.Join(phrase.Words(f.Message), "")
	var causes []*finding
	for _, name := range nameLike.FindAllString(f.Message, 256) {
		causes = append(causes, where(g.byName[name], func(other *finding) bool {
			// A common word may be an object's name too, so it needs its kind or namespace beside it.
			qualified := strings.Contains(f.Message, other.Root.Namespace+"/"+name) || strings.Contains(spoken, strings.ToLower(other.Root.Kind)+strings.Join(phrase.Words(name), ""))
			distinct := strings.Contains(name, "-") && (other.Root.Namespace == f.Root.Namespace || f.Root.Namespace == "")
			return other.Subject != f.Subject && (qualified || distinct)
		})...)
	}
	if f.Subject != nil && len(causes) == 0 {
		for _, namespace := range f.Subject.Get(`status.relatedObjects.#(resource=="namespaces")#.name`).Array() {
			causes = append(causes, where(g.inSpace[namespace.Str], func(other *finding) bool { return len(other.Pods) > 0 })...)
		}
	}
	return causes, "an object that its status names"
}

// scaledWorkload blames the target for an autoscaler that gets no metrics from its pods, or repeats its loop.
func scaledWorkload(g *graph, f *finding) ([]*finding, string) {
	if f.Root.Kind != "HorizontalPodAutoscaler" || f.Subject == nil {
		return nil, ""
	}
	target := f.Subject.Get("spec.scaleTargetRef")
	// An operator that makes an autoscaler also serves its metrics.
	if makers := where(g.on(f.Subject.Parent()), func(other *finding) bool { return !isLoop(other) }); len(makers) > 0 && !isLoop(f) {
		return makers, "the object that serves its metrics"
	}
	return where(g.on(g.Get(target.Get("kind").Str, f.Root.Namespace, target.Get("name").Str)), func(other *finding) bool {
		return isLoop(f) && isLoop(other) || f.IsVague() && len(other.Pods) > 0
	}), "the workload that it scales"
}

// namespaceContents blames what will not go for a namespace, or an owner, that waits for it.
func namespaceContents(g *graph, f *finding) ([]*finding, string) {
	if f.Root.Kind != "Namespace" || !f.Relayed {
		return nil, ""
	}
	return where(g.inSpace[f.Root.Name], func(other *finding) bool { return other.Stage == detect.Terminating }), "an object in it"
}
