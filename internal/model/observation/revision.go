package observation

// KeptRevisions is how many of a workload's revisions are kept whole. Two are enough to tell what the last
// rollout changed.
const KeptRevisions = 2

// Retired returns what is kept of an older revision that has no pods.
func Retired(o *Object) *Object {
	return &Object{
		Ref: o.Ref, UID: o.UID, Created: o.Created, Owners: o.Owners, Partial: o.Partial,
		Body: `{"spec":{"replicas":0},"status":{"replicas":0}}`,
	}
}
