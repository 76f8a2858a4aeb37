package health_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/slim"
)

func TestRead(t *testing.T) {
	for fields, want := range map[string]health.State{
		`spec: {size: 1}`: health.Unknown,
		`status: {conditions: [{type: Ready, status: "True"}, {type: Degraded, status: "False"}]}`:                                    health.Healthy,
		`status: {conditions: [{type: Ready, status: "True"}, {type: Active, status: "False", reason: Idle}]}`:                        health.Healthy,
		`status: {conditions: [{type: Ready, status: "True"}, {type: Upgradeable, status: "False", reason: AdminAckMissing}]}`:        health.Healthy,
		`status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "False", reason: ReconcileError}]}`:              health.Failed,
		`status: {conditions: [{type: Ready, status: "False", reason: Creating}]}`:                                                    health.Waiting,
		`status: {conditions: [{type: Ready, status: "False", reason: Creating}, {type: Synced, status: "False", reason: Paused}]}`:   health.Paused,
		`status: {conditions: [{type: NotReady, status: "True"}]}`:                                                                    health.Failed,
		`status: {conditions: [{type: ComparisonError, message: no}]}`:                                                                health.Failed,
		`status: {conditions: [{type: Progressing, status: "False", reason: Completed}, {type: Complete, status: "True"}]}`:           health.Healthy,
		`status: {conditions: [{type: Failure, status: "True"}, {type: Failure, status: "False"}, {type: Successful, status: true}]}`: health.Healthy,
		`status: {parents: [{conditions: [{type: ResolvedRefs, status: "False", reason: BackendNotFound}]}]}`:                         health.Failed,
		`status: {phase: Succeeded, conditions: [{type: Ready, status: "False"}]}`:                                                    health.Healthy,
		`status: {phase: ScalingDown, conditions: [{type: Available, status: "True"}, {type: ScalingDown, status: "True"}]}`:          health.Healthy,
		`status: {phase: Provisioning}`:                                    health.Waiting,
		`status: {state: ConfigError}`:                                     health.Failed,
		`status: {health: red, phase: Ready}`:                              health.Failed,
		`status: {phase: Running, lastError: it once went wrong}`:          health.Healthy,
		`status: {errorMessage: the bucket is gone}`:                       health.Failed,
		`status: {phase: Running, history: [{state: Failed}]}`:             health.Healthy,
		`spec: {replicas: 3}, status: {readyReplicas: 1}`:                  health.Waiting,
		`spec: {replicas: 0}, status: {phase: Failed}`:                     health.Paused,
		`status: {currentState: Another one holds this namespace as well}`: health.Failed,
	} {
		var obj map[string]any
		require.NoError(t, yaml.Unmarshal([]byte(`{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, `+fields+`}`), &obj))
		assert.Equal(t, want, health.Read(slim.New(nil).Listed(time.Time{}, obj)[0].State).State, fields)
	}
}
