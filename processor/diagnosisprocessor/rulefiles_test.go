package diagnosisprocessor

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/processor/processortest"
	"sigs.k8s.io/yaml"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/slim"
	"github.com/rootspan/rootspan/internal/wire"
)

const pipelineRule = `
version: 1
kinds:
  - id: pipelines
    group: data.example.com
    kind: '*'
    failed: status.workers < spec.workers
    references: [{path: spec.warehouse, kind: Warehouse}]
    runbook: https://example.com/pipelines
    team: %s
    examples: [{state: failed, object: {spec: {workers: 1}, status: {workers: 0}}}]
`

// mount updates a folder as the kubelet updates a ConfigMap.
func mount(t *testing.T, dir, text string) {
	t.Helper()
	old, _ := os.Readlink(filepath.Join(dir, "..data"))
	version := "..v" + old
	require.NoError(t, os.Mkdir(filepath.Join(dir, version), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, version, "own.yaml"), []byte(text), 0o600))
	require.NoError(t, os.Symlink(version, filepath.Join(dir, "..data_tmp")))
	require.NoError(t, os.Rename(filepath.Join(dir, "..data_tmp"), filepath.Join(dir, "..data")))
	if old == "" {
		require.NoError(t, os.Symlink("..data/own.yaml", filepath.Join(dir, "own.yaml")))
	} else {
		require.NoError(t, os.RemoveAll(filepath.Join(dir, old)))
	}
}

func TestABadRuleFileIsRefusedAtStart(t *testing.T) {
	config := defaultConfig()
	config.RuleFiles = []string{t.TempDir()}
	mount(t, config.RuleFiles[0], "version: 1\nkidns: []\n")
	p, err := NewFactory().CreateLogs(t.Context(), processortest.NewNopSettings(NewFactory().Type()), config, consumertest.NewNop())
	require.NoError(t, err)
	assert.ErrorContains(t, p.Start(t.Context(), componenttest.NewNopHost()), filepath.Join(config.RuleFiles[0], "own.yaml")+`:2: unknown field "kidns"`)
	assert.NoError(t, p.Shutdown(t.Context()))
}

// The objects come as a gateway gets them: slimmed, and encoded as log records.
func TestRuleFilesFollowAConfigMap(t *testing.T) {
	for name, path := range map[string]string{"its folder": "", "one of its files": "own.yaml"} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { followConfigMap(t, path) })
		})
	}
}

func followConfigMap(t *testing.T, path string) {
	dir, config, sink := t.TempDir(), defaultConfig(), &consumertest.LogsSink{}
	config.RuleFiles = []string{filepath.Join(dir, path)}
	mount(t, dir, "version: 1\n")
	p, err := NewFactory().CreateLogs(t.Context(), processortest.NewNopSettings(NewFactory().Type()), config, sink)
	require.NoError(t, err)
	require.NoError(t, p.Start(t.Context(), componenttest.NewNopHost()))
	defer func() { require.NoError(t, p.Shutdown(t.Context())) }()

	var seen []observation.Observation
	for _, kind := range []string{"Pipeline", "Warehouse"} {
		var object map[string]any
		require.NoError(t, yaml.Unmarshal(fmt.Appendf(nil, `{apiVersion: data.example.com/v1, kind: %s, spec: {workers: 2, warehouse: main}, status: {workers: 1},
			metadata: {namespace: shop, name: main, creationTimestamp: '1999-01-01T00:00:00Z'}}`, kind), &object))
		seen = append(seen, slim.New(nil).Listed(time.Now(), object)...)
	}
	require.NoError(t, p.ConsumeLogs(t.Context(), wire.NewEncoder(wire.Origin{Cluster: "prod", Source: "agent", Epoch: 1}).Encode(seen)))

	// settled returns what is sent again and again once a change has been taken up.
	settled := func() (open *diagnosis.Diagnosis, gaps string) {
		time.Sleep(time.Minute)
		sink.Reset()
		time.Sleep(2 * config.ResendInterval)
		synctest.Wait()
		for _, logs := range sink.AllLogs() {
			records, _ := wire.DecodeRecords(logs)
			for _, record := range records {
				if record.Diagnosis != nil && record.Diagnosis.State == diagnosis.Open {
					open = record.Diagnosis
				} else if record.Gap != nil {
					gaps += record.Gap.Text
				}
			}
		}
		return open, gaps
	}
	d, _ := settled()
	assert.Nil(t, d)

	mount(t, dir, fmt.Sprintf(pipelineRule, "data"))
	d, _ = settled()
	require.NotNil(t, d)
	assert.Equal(t, []string{"Warehouse", "Pipeline", "pipelines", "data", "https://example.com/pipelines"}, []string{d.Root.Kind, d.Symptoms[0].Object.Kind, d.Rule, d.Team, d.Runbook})

	mount(t, dir, fmt.Sprintf(pipelineRule, "[unclosed"))
	d, gaps := settled()
	require.NotNil(t, d)
	assert.Equal(t, "data", d.Team)
	assert.Contains(t, gaps, "own.yaml:")

	mount(t, dir, fmt.Sprintf(pipelineRule, "platform"))
	d, gaps = settled()
	require.NotNil(t, d)
	assert.Equal(t, "platform", d.Team)
	assert.Empty(t, gaps)
}
