package schedule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/placement"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// maxNodesWeighed bounds the sums of requests in a large cluster.
const maxNodesWeighed = 50

// explainRoom says what the pod asks for and what is free, and reports whether no node could ever hold it.
func (s *nodeFilter) explainRoom(f *finding.Finding) (hopeless bool) {
	var names []string
	for _, found := range lacking.FindAllStringSubmatch(f.Message, -1) {
		if name := cmp.Or(found[1], found[2], found[3], found[4]); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	f.Because(diagnosis.InsufficientResources, finding.Stated,
		"no node that it may use has room (%s)", phrase.List(names))
	f.Facts["resource"], f.Resource = names[0], names[0]
	f.Awaits = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.Contains(name, "/") })
	if len(s.Usable) < len(s.All) && len(s.Usable) > 0 {
		f.Explain("Of %s, it may use %d", phrase.Count(len(s.All), "node"), len(s.Usable))
	}
	if len(s.NearVolumes) < len(s.Labelled) {
		f.Explain("Its %s", s.VolumeRule)
	}
	for _, name := range names {
		hopeless = s.weigh(f, name) || hopeless
	}
	if slices.Contains(names, "pods") && len(s.Usable) > 0 {
		node := s.Usable[0]
		if limit := node.Get("status.allocatable.pods").Int(); limit > 0 && int64(len(s.PodsOn(node.Name()))) >= limit {
			f.Explain("Node %s runs %d of the %d pods that it takes", node.Name(), limit, limit)
			f.AddFix("Add a node, or raise the kubelet's maxPods as far as the pod network has addresses", nil)
		}
	}
	f.Isolated = hopeless && len(f.Awaits) == 0
	return hopeless
}

func (s *nodeFilter) weigh(f *finding.Finding, name string) (tooLarge bool) {
	wanted := placement.Reserved(s.Store, s.pod)[name]
	if wanted == 0 {
		return false
	}
	asks := fmt.Sprintf("It requests %s of %s", amount(wanted, name), name)
	if s.pod.PodSpec().Requests[name] != "" {
		asks += " in the pod's own resources"
	}
	if overhead := s.pod.PodSpec().Overhead[name]; overhead != "" {
		asks += " with its RuntimeClass's overhead of " + overhead
	}
	if len(s.Usable) > maxNodesWeighed {
		f.Explain("%s", asks)
		return false
	}
	var roomiest *store.Entry
	var free, largest int64
	for _, node := range s.Usable {
		left := milli(node.Get("status.allocatable").Map()[name].String())
		largest = max(largest, left)
		for _, other := range s.PodsOn(node.Name()) {
			if other.Phase() != "Succeeded" && other.Phase() != "Failed" {
				left -= placement.Reserved(s.Store, other)[name]
			}
		}
		if roomiest == nil || left > free {
			roomiest, free = node, left
		}
	}
	switch {
	case roomiest == nil || roomiest.Partial() && largest == 0:
		f.Explain("%s", asks)
	case largest == 0:
		f.Explain("%s, which no node offers; a device plugin would have to advertise it", asks)
		return true
	case wanted > largest:
		f.Why = fmt.Sprintf("it requests %s of %s, and the largest node that it may use has %s",
			amount(wanted, name), name, amount(largest, name))
		f.Explain("%s, more than the largest node has in all (%s)", asks, amount(largest, name))
		return true
	case free < wanted && s.ExcludesSome(): // pods that are not watched take more
		f.Explain("%s, and no node has more than %s unrequested", asks, amount(max(free, 0), name))
	case free < wanted:
		f.Explain("%s, and the most that is unrequested is %s, on %s",
			asks, amount(max(free, 0), name), roomiest.Name())
		f.AddEvidence(diagnosis.FromStatus, roomiest.Ref(), time.Time{},
			"%s of %s is not requested by its pods", amount(max(free, 0), name), name)
	default:
		f.Explain("%s", asks)
	}
	return false
}

func milli(text string) int64 {
	quantity, err := resource.ParseQuantity(text)
	if err != nil {
		return 0
	}
	return quantity.MilliValue()
}

func amount(thousandths int64, name string) string {
	const mebibyte = 1 << 20
	if name == "memory" || name == "ephemeral-storage" || strings.HasPrefix(name, "hugepages-") {
		return resource.NewQuantity(thousandths/1000/mebibyte*mebibyte, resource.BinarySI).String()
	}
	return resource.NewMilliQuantity(thousandths, resource.DecimalSI).String()
}
