package observation

import (
	"slices"

	json "github.com/goccy/go-json"
)

// Env holds a container's variables in their order. They are most of a spec, so they are packed into one string.
// In JSON it is a list.
type Env struct{ packed texts }

// EnvVar is a variable, or with no Name a whole envFrom source.
type EnvVar struct {
	Name  string `json:"name,omitempty"`
	Value string `json:"value,omitempty"`
	// Host is the name of a Service, or its mark, if a hidden part of the value has one where a host belongs.
	Host string `json:"host,omitempty"`
	// From is zero for a plain value.
	From EnvSource `json:"from,omitzero"`
}

// EnvSource is the Secret or ConfigMap that a value is from.
type EnvSource struct {
	Kind     string `json:"kind"`
	Name     string `json:"name"`
	Key      string `json:"key,omitempty"`
	Optional bool   `json:"optional,omitempty"`
}

// A variable is packed as one of these forms, then its name and value, then its other fields unless it is plain.
const (
	plainVariable byte = iota
	fullVariable
	optionalVariable
)

// EnvOf packs variables.
func EnvOf(variables ...EnvVar) Env {
	const usualBytes = 2048
	packed := make([]byte, 0, usualBytes)
	for _, v := range variables {
		if v.isPlain() {
			packed = appendTexts(append(packed, plainVariable), v.Name, v.Value)
			continue
		}
		form := fullVariable
		if v.From.Optional {
			form = optionalVariable
		}
		packed = appendTexts(append(packed, form), v.Name, v.Value, v.Host, v.From.Kind, v.From.Name, v.From.Key)
	}
	return Env{texts(packed)}
}

func (v EnvVar) isPlain() bool { return v.Host == "" && v.From == EnvSource{} }

// All yields the variables in their order.
func (e Env) All(yield func(EnvVar) bool) {
	for rest := e.packed; rest != ""; {
		form := rest[0]
		rest = rest[1:]
		v := EnvVar{Name: rest.next(), Value: rest.next()}
		if form != plainVariable {
			v.Host = rest.next()
			v.From = EnvSource{
				Kind: rest.next(), Name: rest.next(), Key: rest.next(),
				Optional: form == optionalVariable,
			}
		}
		if !yield(v) {
			return
		}
	}
}

// List returns the variables as a new slice.
func (e Env) List() []EnvVar { return slices.Collect(e.All) }

// Empty reports whether there is no variable.
func (e Env) Empty() bool { return e.packed == "" }

// MarshalJSON implements json.Marshaler. It writes the JSON directly, because a spec is encoded often
// and unpacking the variables into a list would take much memory.
func (e Env) MarshalJSON() ([]byte, error) {
	out := append(make([]byte, 0, 2*len(e.packed)+2), '[')
	for v := range e.All {
		out = append(separated(out), '{')
		out = appendMember(appendMember(appendMember(out, `"name":`, v.Name), `"value":`, v.Value), `"host":`, v.Host)
		if from := v.From; from != (EnvSource{}) {
			out = appendQuoted(append(separated(out), `"from":{"kind":`...), from.Kind)
			out = appendMember(appendQuoted(append(out, `,"name":`...), from.Name), `"key":`, from.Key)
			if from.Optional {
				out = append(out, `,"optional":true`...)
			}
			out = append(out, '}')
		}
		out = append(out, '}')
	}
	return append(out, ']'), nil
}

// appendMember leaves out an empty value.
func appendMember(open []byte, key, value string) []byte {
	if value == "" {
		return open
	}
	return appendQuoted(append(separated(open), key...), value)
}

// UnmarshalJSON implements json.Unmarshaler.
func (e *Env) UnmarshalJSON(data []byte) error {
	var variables []EnvVar
	err := json.Unmarshal(data, &variables)
	*e = EnvOf(variables...)
	return err
}
