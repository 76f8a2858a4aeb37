// Package truth compares diagnoses with what is really wrong. The lab's
// scenarios and the cases in testdata state that in the same terms.
package truth

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// Case is the file expected.json of a case.
type Case struct {
	Story     string    `json:"story"`
	Source    string    `json:"source"`
	Labels    string    `json:"labels"`
	Now       time.Time `json:"now"`
	Diagnoses []Fault   `json:"diagnoses"`
	// Allow has further roots that are no false alarm.
	Allow []string `json:"allow,omitempty"`
	// Secrets may stand nowhere in the output.
	Secrets []string `json:"secrets,omitempty"`
	// KnownFailure says why the answer is wrong today.
	KnownFailure string `json:"known_failure,omitempty"`
}

// Fault lists the right answers for one thing to fix. Objects are written
// Kind/namespace/name, and each of Mentions has alternatives split by |.
type Fault struct {
	Root     []string `json:"root"`
	Class    []string `json:"class"`
	Cause    []string `json:"cause"`
	Mentions []string `json:"mentions,omitempty"`
	Never    []string `json:"never,omitempty"`
	Symptoms []string `json:"symptoms,omitempty"`
}

// Verdict is how well some diagnoses fit the faults.
type Verdict struct {
	// Found has the diagnosis at each fault's root, where there is one.
	Found []diagnosis.Diagnosis
	// Roots and Causes say whether those of every fault were named.
	Roots, Causes bool
	// Shortfalls says what is missing from Found, or wrong in it.
	Shortfalls []string
	// Others would page somebody, and are about no fault.
	Others []diagnosis.Diagnosis
}

// Judge pairs each fault with the paging diagnosis that fits it best.
func Judge(faults []Fault, diagnoses []diagnosis.Diagnosis) Verdict {
	v := Verdict{Roots: true, Causes: true}
	v.Others = slices.DeleteFunc(slices.Clone(diagnoses), func(d diagnosis.Diagnosis) bool { return !d.Pages() })
	for _, fault := range faults {
		best := -1
		for i, d := range v.Others {
			if !Among(d.Root, fault.Root) {
				continue
			}
			if best < 0 || len(fault.shortfalls(d)) < len(fault.shortfalls(v.Others[best])) {
				best = i
			}
		}
		if best < 0 {
			v.Roots, v.Causes = false, false
			v.Shortfalls = append(v.Shortfalls, "no diagnosis at "+strings.Join(fault.Root, " or "))
			continue
		}
		d := v.Others[best]
		v.Found, v.Others = append(v.Found, d), slices.Delete(v.Others, best, best+1)
		v.Causes = v.Causes && fault.hasCause(d)
		v.Shortfalls = append(v.Shortfalls, fault.shortfalls(d)...)
	}
	return v
}

// Name writes an object as a Fault does.
func Name(ref diagnosis.Ref) string { return ref.Kind + "/" + ref.Namespace + "/" + ref.Name }

// Among reports whether the object fits any of the patterns.
func Among(ref diagnosis.Ref, patterns []string) bool {
	name := strings.ToLower(Name(ref))
	fits := func(pattern string) bool { return rules.Wildcard(strings.ToLower(pattern), name) }
	return slices.ContainsFunc(patterns, fits)
}

func (f Fault) hasCause(d diagnosis.Diagnosis) bool {
	sameBase := func(cause string) bool { return diagnosis.Cause(cause).Base() == d.Cause.Base() }
	return slices.ContainsFunc(f.Cause, sameBase)
}

func (f Fault) shortfalls(d diagnosis.Diagnosis) []string {
	var found []string
	unless := func(ok bool, format string, args ...any) {
		if !ok {
			found = append(found, fmt.Sprintf(format, args...))
		}
	}
	prose := strings.ToLower(fmt.Sprint(d.Title, d.Explanation, d.NextSteps, d.Facts))
	says := func(words string) bool { return strings.Contains(prose, strings.ToLower(words)) }
	unless(f.hasCause(d), "the cause is %s, not %s", d.Cause, strings.Join(f.Cause, " or "))
	unless(slices.Contains(f.Class, string(d.Class)), "the class is %s, not %s", d.Class, strings.Join(f.Class, " or "))
	unless(len(d.Evidence) > 0, "it has no evidence")
	unless(len(d.NextSteps) > 0, "it has no next step")
	unless(!says("%!"), "a format went wrong in %q", prose)
	for _, mention := range f.Mentions {
		unless(slices.ContainsFunc(strings.Split(mention, "|"), says), "it does not mention %q", mention)
	}
	for _, words := range f.Never {
		unless(!says(words), "it says %q", words)
	}
	for _, symptom := range f.Symptoms {
		isIt := func(s diagnosis.Symptom) bool { return Among(s.Object, []string{symptom}) }
		listed := slices.ContainsFunc(d.Symptoms, isIt)
		unless(listed, "it lacks the symptom %s", symptom)
	}
	return found
}
