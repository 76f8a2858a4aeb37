package slim

import (
	"encoding/json"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/rootspan/rootspan/internal/model/nested"
	"github.com/rootspan/rootspan/internal/model/observation"
)

const revisionKey = "deployment.kubernetes.io/revision"

// rollout is the revision that a Deployment is at.
type rollout struct {
	uid      uint64
	revision int64
}

func revisionOf(obj tree) int64 {
	number, _ := strconv.ParseInt(nested.Text(obj, "metadata", "annotations", revisionKey), 10, 64)
	return number
}

func (p *Slimmer) noteRollout(ref observation.Ref, obj tree) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rollouts[identity(ref)] = rollout{xxhash.Sum64String(nested.Text(obj, "metadata", "uid")), revisionOf(obj)}
}

// retired returns the state of a ReplicaSet that is too old for the engine to keep more than its name, or else nil.
// Such ReplicaSets are most of a cluster's bytes. Only those from a Reader are retired, since a dump may lack
// the newer ones.
func (p *Slimmer) retired(ref observation.Ref, obj tree) *observation.Object {
	meta, revision := nested.Map(obj, "metadata"), revisionOf(obj)
	_, fromReader := nested.Child(obj, "spec", "template").(json.RawMessage)
	idle := nested.Number(obj, "spec", "replicas") == 0 && nested.Number(obj, "status", "replicas") == 0 &&
		len(nested.List(obj, "status", "conditions")) == 0 && meta["deletionTimestamp"] == nil
	owners := ownersOf(ref, meta)
	if !fromReader || !idle || revision == 0 || len(owners) != 1 {
		return nil
	}
	p.mu.Lock()
	latest := p.rollouts[identity(owners[0])]
	p.mu.Unlock()
	ownerUID := nested.Text(nested.List(meta, "ownerReferences")[0], "uid")
	if latest.uid != xxhash.Sum64String(ownerUID) || revision > latest.revision-observation.KeptRevisions {
		return nil
	}
	return observation.Retired(&observation.Object{
		Ref: ref, UID: nested.Text(meta, "uid"), Created: nested.Time(meta, "creationTimestamp"), Owners: owners,
	})
}
