package redact

import "strings"

// Purpose is what a value is kept for, which decides how much of it is kept.
type Purpose int

const (
	// Shown is for a value that a diagnosis may print as changed or contested.
	Shown Purpose = iota
	// Setting is for a variable or an argument.
	Setting
	// Custom is for the fields of a custom resource and for annotations. Rules look
	// for references and states in any of them, so whatever reads as a name is kept.
	Custom
	// BuiltIn is for the fields of Kubernetes' own kinds, which are kept unless they hold a credential.
	BuiltIn
)

// Place is where in an object a value stands. The names on the way to it say whether it can be harmless.
type Place struct {
	purpose Purpose
	name    string
	parent  string
	depth   int
	// own is the sensitivity of the last name, and above is the highest of the names before it.
	own, above sensitivity
	// sealed is set in the data of a Secret, where no name means anything.
	sealed bool
	// isReference is set for the key in {name: db, key: password}.
	isReference bool
	labels      bool
	status      bool
	// flagged is set for the value in --name=value. loose is set for a value in a file that only a space
	// ties to its name.
	flagged, loose bool
	// hinted is set for the words of a phrase that may be about a login.
	hinted bool
}

// Root is the top of an object.
func Root(purpose Purpose) Place { return Place{purpose: purpose} }

// Field is the place of a field of the map at p. The items of a list have the place of the list.
func (p Place) Field(name string, siblings Siblings) Place {
	inner := p
	inner.name, inner.depth, inner.above = name, p.depth+1, max(p.above, p.own)
	inner.parent, inner.flagged = p.name, false
	inner.isReference = name == "key" && (siblings.Name != "" || strings.HasSuffix(p.name, "Ref"))
	if name == "value" && siblings.Name != "" {
		inner.name = siblings.Name
	}
	inner.own = classify(inner.name)
	switch name {
	case "status":
		inner.status = p.status || p.depth == 0
	case "atProvider", "observedState": // copies of a spec
		inner.status = false
	case "labels", "matchLabels", "matchExpressions", "selector", "nodeSelector":
		inner.labels = true
	case "stringData", "--from-literal":
		inner.sealed = true
	case "data", "binaryData":
		// Templates of Secrets often do not say their kind.
		inner.sealed = p.sealed || siblings.Kind == "Secret"
		if p.depth > 1 && siblings.Kind != "ConfigMap" && p.purpose != BuiltIn && !p.status {
			inner.own = ambiguous
		}
	}
	// In a selector or one of Kubernetes' own kinds, a key beside a value is a label's.
	if p.purpose != BuiltIn && !p.labels && siblings.describes(name) {
		// A harmless target does not undo what the other names say.
		if target := inner.follow(siblings.Target); target.Secret() || !inner.Secret() {
			return target
		}
	}
	return inner
}

// Secret reports whether values here are credentials, or may be, whatever they look like.
func (p Place) Secret() bool {
	if p.sealed || p.own > suspect {
		return true
	}
	floor := plain
	if p.purpose >= Custom {
		floor = suspect
	}
	if p.own > floor {
		return true
	}
	// A value below a credential's name is one too, unless its own name says that it is something else.
	return p.above > floor && !p.isReference && !p.named(descriptors) &&
		(p.above > ambiguous || !p.named(choiceNames))
}

// named reports whether the last word of the name is in the set.
func (p Place) named(set map[string]bool) bool {
	name := trimName(p.name[max(0, len(p.name)-maxKey):])
	var buffer [maxKey]byte
	return inSet(set, fold(buffer[:0], name[len(name)-lastWordLength(name):]))
}

// Hides reports whether the name of a field at p is itself a credential, as in a map from tokens to users.
func (p Place) Hides(name string) bool {
	return p.Secret() && !p.sealed && !isName(name) && scrambled(name)
}

// PlaceOf reads a path such as spec.env[name=DB_HOST].value, for a value whose object is not at hand.
func PlaceOf(purpose Purpose, path string) Place {
	p, siblings := Root(purpose), Siblings{}
	for s := (scanner{text: path}); s.text != ""; {
		end := s.until(0, ".[")
		if start, stop, quoted := s.quotedAt(1); end == 0 && quoted {
			p, siblings, end = p.Field(s.text[start:stop], siblings), Siblings{}, stop+len(`"]`)
		} else if s.text[0] == '[' {
			end = s.until(0, "]")
			_, siblings.Name, _ = strings.Cut(s.text[:end], "=")
			end++
		} else {
			p, siblings = p.Field(s.text[:end], siblings), Siblings{}
		}
		s.text = strings.TrimPrefix(s.text[min(end, len(s.text)):], ".")
	}
	return p
}
