package watch

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// No selector takes a pattern, so the server sends the objects of an excluded
// namespace. They are dropped as they are decoded, before anything remembers them.

// maxExclusions bounds the patterns, since every object is tested against them and every list carries them.
const maxExclusions = 256

var namespacePattern = regexp.MustCompile(`^[a-z0-9*-]{1,63}$`)

func (o Options) validateExclusions() (errs []error) {
	if len(o.ExcludeNamespaces) > maxExclusions {
		return []error{fmt.Errorf("%d namespaces are excluded, and at most %d may be; "+
			"join them in patterns such as ci-*", len(o.ExcludeNamespaces), maxExclusions)}
	}
	for _, pattern := range o.ExcludeNamespaces {
		isExcluded := func(namespace string) bool { return rules.Wildcard(pattern, namespace) }
		asked := slices.IndexFunc(o.Namespaces, isExcluded)
		switch {
		case !namespacePattern.MatchString(pattern):
			errs = append(errs, fmt.Errorf("%q fits no namespace to exclude; "+
				"give one name in lower case, or a pattern with * such as ci-*", pattern))
		case strings.Trim(pattern, "*") == "":
			errs = append(errs, fmt.Errorf("%q would exclude every namespace; "+
				"to read only some, name those instead", pattern))
		case asked >= 0:
			errs = append(errs, fmt.Errorf("namespace %q is asked for, and also excluded by %q; "+
				"leave out one of the two", o.Namespaces[asked], pattern))
		}
	}
	return errs
}

// excludes reports whether an object is in an excluded namespace, or is one.
func (o Options) excludes(ref observation.Ref) bool {
	namespace := ref.Home()
	fits := func(pattern string) bool { return rules.Wildcard(pattern, namespace) }
	return namespace != "" && slices.ContainsFunc(o.ExcludeNamespaces, fits)
}

// drops reports whether an object is excluded. It lets Events pass, since they are excluded by the object
// that they are about: those of a node are kept in namespace default.
func (f *follower) drops(object metav1.Object) bool {
	return len(f.options.ExcludeNamespaces) > 0 && f.scope.fullName() != events &&
		f.options.excludes(f.scope.ref(object.GetNamespace(), object.GetName()))
}

// listCoverage is the start or the end of a list, which says what it leaves out.
func (f *follower) listCoverage(s scope, status observation.CoverageStatus) observation.Coverage {
	c := s.coverage(status)
	c.ExcludedNamespaces = slices.Clone(f.options.ExcludeNamespaces) // a processor redacts it in place
	return c
}
