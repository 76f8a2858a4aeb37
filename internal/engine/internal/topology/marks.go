package topology

import (
	"slices"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
)

// markIndex has the findings by each way in which their subjects, or the owners of those, can be tied to a deployer.
// Its keys are more than a name, since one name can be in every namespace and of every kind.
type markIndex struct {
	// keys has, for each name, the keys of the labels and annotations that hold it.
	keys map[string][]string
	// The key of each is a pair: a label's key, a namespace or a kind, and then a name.
	byMark, byRelease, byPlace, byKind byPair
}

type byPair = map[[2]string][]*finding.Finding

func newMarkIndex() *markIndex {
	return &markIndex{map[string][]string{}, byPair{}, byPair{}, byPair{}, byPair{}}
}

func (g *Graph) addMarks(x *markIndex, f *finding.Finding) {
	add := func(index byPair, first, second string) {
		key := [2]string{first, second}
		index[key] = append(index[key], f)
	}
	for _, e := range g.withOwners(f.Subject) {
		add(x.byPlace, e.Namespace, e.Name())
		add(x.byKind, e.Kind, e.Name())
		if release := Release(e); release != "" {
			add(x.byRelease, e.Namespace, release)
		}
		eachMark(e, func(key, name string) {
			if x.byMark[[2]string{key, name}] == nil {
				x.keys[name] = append(x.keys[name], key)
			}
			add(x.byMark, key, name)
		})
	}
}

// named returns the findings that an item of an inventory may mean.
func (x *markIndex) named(r reference) []*finding.Finding {
	if r.Namespace == "" {
		return x.byKind[[2]string{r.Kind, r.Name}]
	}
	return slices.Concat(x.byPlace[[2]string{r.Namespace, r.Name}], x.byPlace[[2]string{"", r.Name}])
}
