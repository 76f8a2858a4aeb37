package diagnosisprocessor

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/model/diagnosistest"
	"github.com/rootspan/rootspan/internal/wire"
)

func TestAnAliasIsShownAndIsNoPartOfTheIdentity(t *testing.T) {
	run(t, defaultConfig(), func(t *testing.T, h *harness) {
		scripted := h.newEngine
		h.newEngine = func(config engine.Config) judge {
			assert.Equal(t, "uid", config.Cluster, "fingerprints are made of it")
			return scripted(config)
		}
		agent, gateway := wire.Origin{Cluster: "uid", Source: "agent"}, wire.Origin{Cluster: "uid", Alias: "prod-1a2b"}
		h.feed(gone(wire.NewEncoder(agent), "a"), gone(wire.NewEncoder(gateway), "b"))
		require.Len(t, h.engines, 1)

		h.engines[0].say(diagnosistest.CrashLoop(time.Now()))
		records := h.after(time.Second)
		require.NotEmpty(t, revisions(records))
		for _, record := range records {
			assert.Equal(t, "prod-1a2b", record.Cluster)
			assert.True(t, record.Diagnosis == nil || record.Diagnosis.Cluster == "prod-1a2b")
		}
	})
}
