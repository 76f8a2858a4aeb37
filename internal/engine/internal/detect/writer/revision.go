package writer

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
)

// Revised is when a deployer was last seen to get a new revision or a new spec, or zero.
func Revised(p *detect.Pass, deployer *store.Entry) (at time.Time) {
	deploys := p.Rules.For(deployer.Ref).Deploys()
	for _, field := range deployer.History().Fields {
		if deploys.IsRevision(field.Path) || strings.HasPrefix(field.Path, "spec") {
			at = detect.Later(at, field.Last().Time)
		}
	}
	return at
}

// SteadySince is since when the subject's deployers are known to have kept their revisions. It is zero where none shows one to a watch.
func SteadySince(p *detect.Pass) (since time.Time) {
	for _, deployer := range p.Deployers() {
		if p.Rules.For(deployer.Ref).Deploys().ShowsRevision(deployer.Object) {
			since = detect.Later(since, detect.Later(deployer.WatchedSince(), Revised(p, deployer)))
		}
	}
	return since
}

// After returns the latest writes to a field that came after a time.
func After(field *store.Field, at time.Time) []store.Write {
	return slices.DeleteFunc(slices.Clone(field.Writes), func(w store.Write) bool { return !w.Time.After(at) })
}
