package detecttest

import (
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/rootspan/rootspan/internal/engine/internal/traffic"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// takeRequests plays the file "requests", and returns the other files.
func takeRequests(t *testing.T, input []txtar.File) ([]txtar.File, *traffic.Table) {
	t.Helper()
	const each = 10
	table := &traffic.Table{}
	i := slices.IndexFunc(input, func(f txtar.File) bool { return f.Name == "requests" })
	if i < 0 {
		return input, table
	}
	var stretches []struct {
		Pod                string
		From, Until, Takes metav1.Duration
	}
	require.NoError(t, yaml.UnmarshalStrict(input[i].Data, &stretches))
	for _, s := range stretches {
		namespace, pod, _ := strings.Cut(s.Pod, "/")
		times := observation.Latency{First: observation.BucketOf(s.Takes.Duration), Counts: []int{each}}
		for age := s.From.Duration; age > s.Until.Duration; age -= observation.Interval {
			table.Observe(now.Add(-age), &observation.Traffic{
				Start: now.Add(-age), Party: observation.Party{Namespace: namespace, Pod: pod},
				Requests: []observation.Requests{{Own: times, Total: times}},
			})
		}
	}
	return slices.Delete(input, i, i+1), table
}
