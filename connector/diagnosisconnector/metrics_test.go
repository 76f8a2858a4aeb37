package diagnosisconnector

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/connector/connectortest"
	"go.opentelemetry.io/collector/consumer/consumertest"

	"github.com/rootspan/rootspan/connector/diagnosisconnector/internal/metadata"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/diagnosistest"
	"github.com/rootspan/rootspan/internal/wire"
	"github.com/rootspan/rootspan/internal/wire/wiretest"
)

// ended stands for a point that marks the end of its series.
const ended = -1

// runMetrics gives a test a way to send diagnoses, and to get the open ones by namespace and cause.
func runMetrics(t *testing.T, config *Config, test func(send func(...diagnosis.Diagnosis) map[string]int64)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		var sink consumertest.MetricsSink
		c, err := createMetrics(t.Context(), connectortest.NewNopSettings(metadata.Type), config, &sink)
		require.NoError(t, err)
		require.NoError(t, c.Start(t.Context(), componenttest.NewNopHost()))
		defer func() { require.NoError(t, c.Shutdown(t.Context())) }()

		test(func(diagnoses ...diagnosis.Diagnosis) map[string]int64 {
			sink.Reset()
			require.NoError(t, c.ConsumeLogs(t.Context(), wiretest.Diagnoses(t, diagnoses...)))
			time.Sleep(2 * settleTime)
			metric := sink.AllMetrics()[0].ResourceMetrics().At(0).ScopeMetrics().At(0).Metrics().At(0)
			require.Equal(t, "rootspan.diagnoses.open", metric.Name())
			open := map[string]int64{}
			for _, point := range metric.Gauge().DataPoints().All() {
				labels := point.Attributes().AsRaw()
				key := fmt.Sprint(labels[wire.AttrNamespace], " ", labels[wire.AttrCause])
				if open[key] = point.IntValue(); point.Flags().NoRecordedValue() {
					open[key] = ended
				}
			}
			return open
		})
	})
}

func TestGaugesFollowTheLatestRevision(t *testing.T) {
	runMetrics(t, defaultConfig(), func(send func(...diagnosis.Diagnosis) map[string]int64) {
		opened := diagnosistest.CrashLoop(time.Now())
		sharpened := diagnosistest.Sharpened(opened, time.Now())
		assert.Equal(t, map[string]int64{"net dns_timeout": 1}, send(opened, opened))
		assert.Equal(t, map[string]int64{"net dns_timeout": ended, "net dns_not_found": 1}, send(sharpened, opened))
		assert.Equal(t, map[string]int64{"net dns_not_found": ended}, send(diagnosistest.Resolved(sharpened, time.Now())))
	})
}

func TestSeriesAreBoundedAndTheTotalHolds(t *testing.T) {
	config := defaultConfig()
	config.MaxSeries = 2
	runMetrics(t, config, func(send func(...diagnosis.Diagnosis) map[string]int64) {
		var many []diagnosis.Diagnosis
		for i := range 10 {
			d := diagnosistest.Fight(time.Now())
			d.ID, d.Root.Namespace = fmt.Sprintf("%032x", i+1), fmt.Sprint("ns", i)
			many = append(many, d)
		}
		assert.Equal(t, map[string]int64{"ns0 field_fight": 1, "ns1 field_fight": 1, "_OTHER _OTHER": 8}, send(many...))
	})
}

func TestBadSettingsAreNamed(t *testing.T) {
	require.NoError(t, defaultConfig().Validate())
	for _, key := range []string{"still_open_interval", "metrics_interval", "max_series"} {
		assert.ErrorContains(t, (&Config{}).Validate(), key)
	}
}
