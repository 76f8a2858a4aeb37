package claim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// maxVolumesWeighed bounds the work for one claim.
const maxVolumesWeighed = 64

// misfit is a volume and all that keeps it from a claim.
type misfit struct {
	name    string
	reasons []string
}

func (m misfit) String() string { return m.name + " " + phrase.List(m.reasons) }

// explainStatic says why each volume does not fit, the nearest first.
// It reports whether one seems to fit, and so may be about to be bound.
func explainStatic(p *detect.Pass, f *finding.Finding, className string) (oneFits bool) {
	lead := "class " + className + " makes no volumes"
	if className == "" {
		lead = "it names no StorageClass"
		if classes := p.InOrder("StorageClass", ""); len(classes) > 0 {
			name := func(class *store.Entry) string { return class.Name() }
			f.Explain("It got no default class; the cluster has %s", phrase.ListOf(classes, name))
		}
	}
	f.Because(diagnosis.VolumeUnbound, finding.Stated, "%s, and no existing volume fits", lead)
	if event := p.Subject.Event("FailedBinding"); event != nil {
		f.AddEvent(event)
	}
	misfits := weighVolumes(p, className)
	if len(misfits) == 0 {
		return false
	}
	if oneFits = len(misfits[0].reasons) == 0; oneFits {
		f.Explain("Volume %s fits, unless it is tied to a node that the pod cannot use", misfits[0].name)
		return true
	}
	const inTitle = 2
	var nearest []string
	for _, m := range misfits[:min(len(misfits), inTitle)] {
		nearest = append(nearest, m.String())
	}
	f.Why = "no volume fits: " + strings.Join(nearest, "; ")
	f.Explain("%s. Of those that exist, %s", phrase.Capital(lead), phrase.ListOf(misfits, misfit.String))
	return false
}

func weighVolumes(p *detect.Pass, className string) (misfits []misfit) {
	volumes := candidates(p, className)
	if named := p.Get("PersistentVolume", "", p.Subject.Get("spec.volumeName").Str); named != nil {
		volumes = []*store.Entry{named}
	}
	for _, volume := range volumes {
		misfits = append(misfits, misfit{volume.Name(), reasonsAgainst(p.Subject, volume, className)})
	}
	slices.SortStableFunc(misfits, func(a, b misfit) int { return len(a.reasons) - len(b.reasons) })
	return misfits
}

// candidates returns the free volumes, those of the class first.
// Bound ones count only where they are of the class and none is free.
func candidates(p *detect.Pass, className string) []*store.Entry {
	return store.Derive(p.Store, "volumes for "+className, "", []string{"PersistentVolume"}, func() []*store.Entry {
		var free, bound, others []*store.Entry
		for _, volume := range p.InOrder("PersistentVolume", "") {
			ofClass := volume.Get("spec.storageClassName").Str == className
			isBound := volume.Get("status.phase").Str == "Bound"
			switch {
			case ofClass && isBound:
				bound = append(bound, volume)
			case ofClass:
				free = append(free, volume)
			case !isBound:
				others = append(others, volume)
			}
		}
		if len(free) > 0 {
			bound = nil
		}
		all := slices.Concat(free, others, bound)
		return all[:min(len(all), maxVolumesWeighed)]
	})
}

func reasonsAgainst(claim, volume *store.Entry, className string) (reasons []string) {
	add := func(holds bool, text string, args ...any) {
		if holds {
			reasons = append(reasons, fmt.Sprintf(text, args...))
		}
	}
	class := volume.Get("spec.storageClassName").Str
	add(class != className, "has class %q where %q is asked", class, className)

	holder, phase := volume.Get("spec.claimRef.name").Str, volume.Get("status.phase").Str
	holderNamespace := cmp.Or(volume.Get("spec.claimRef.namespace").Str, claim.Namespace)
	taken := holder != "" && (holder != claim.Name() || holderNamespace != claim.Namespace)
	add(phase == "Bound" && taken, "is already bound to claim %s", holder)
	add(phase == "Released" || phase != "Bound" && taken, "is %s and its claimRef still names %s", phase, holder)

	has, _ := resource.ParseQuantity(volume.Get("spec.capacity.storage").String())
	needs, _ := resource.ParseQuantity(claim.Get("spec.resources.requests.storage").String())
	add(!has.IsZero() && has.Cmp(needs) < 0, "holds %s where %s is asked", &has, &needs)

	for _, mode := range claim.Get("spec.accessModes").Array() {
		offered := volume.Get("spec.accessModes")
		add(offered.Exists() && !strings.Contains(offered.Raw, mode.Raw), "does not offer access mode %s", mode.Str)
	}
	mode := cmp.Or(volume.Get("spec.volumeMode").Str, "Filesystem")
	wanted := cmp.Or(claim.Get("spec.volumeMode").Str, "Filesystem")
	add(mode != wanted, "has volumeMode %s where %s is asked", mode, wanted)

	unmet := store.SelectorOf(claim.Get("spec.selector")).Unmet(volume.Labels())
	add(len(unmet) > 0, "lacks the label %s that the claim's selector asks for", unmet)
	return reasons
}
