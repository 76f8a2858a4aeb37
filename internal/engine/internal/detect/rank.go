package detect

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
)

// ranked holds a pod's sort keys, so that a sort of thousands need not read each pod again.
type ranked struct {
	pod            *store.Entry
	logs, restarts int32
	created        time.Time
	// name is the first eight bytes that are not common to all the names.
	name uint64
}

func rank(pod *store.Entry) ranked {
	logs, restarts := len(pod.History().Logs), pod.Restarts()
	return ranked{pod: pod, logs: int32(logs), restarts: restarts, created: pod.Created()}
}

// mostTellingFirst sorts the pods of one subject, of which there is at least one.
func mostTellingFirst(pods []ranked) {
	common := pods[0].pod.Name()
	for _, r := range pods {
		for !strings.HasPrefix(r.pod.Name(), common) {
			common = common[:len(common)-1]
		}
	}
	for i := range pods {
		var own [8]byte
		copy(own[:], pods[i].pod.Name()[len(common):])
		pods[i].name = binary.BigEndian.Uint64(own[:])
	}
	slices.SortFunc(pods, func(a, b ranked) int {
		switch {
		case a.logs != b.logs:
			return cmp.Compare(b.logs, a.logs)
		case a.restarts != b.restarts:
			return cmp.Compare(b.restarts, a.restarts)
		case !a.created.Equal(b.created):
			return a.created.Compare(b.created)
		case a.name != b.name:
			return cmp.Compare(a.name, b.name)
		}
		return store.Compare(a.pod, b.pod)
	})
}
