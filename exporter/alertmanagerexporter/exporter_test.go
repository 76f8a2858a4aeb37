package alertmanagerexporter

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/diagnosistest"
	"github.com/rootspan/rootspan/internal/wire"
)

// standIn is an Alertmanager whose clock is off. It holds one alert.
type standIn struct {
	*httptest.Server
	mu     sync.Mutex
	host   string
	firing bool
}

func startStandIn(t *testing.T, address string, ahead time.Duration) *standIn {
	t.Helper()
	s := &standIn{}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
	require.NoError(t, err)
	s.Server = &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var alerts []alert
		if json.NewDecoder(r.Body).Decode(&alerts) != nil {
			return // The sender has gone.
		}
		now := time.Now().Add(ahead)
		w.Header().Set("Date", now.UTC().Format(http.TimeFormat))
		s.mu.Lock()
		defer s.mu.Unlock()
		s.host, s.firing = r.Host, alerts[0].EndsAt.After(now)
	})}}
	s.Start()
	t.Cleanup(s.Close)
	return s
}

func (s *standIn) await(t *testing.T, firing bool) (host string) {
	t.Helper()
	require.Eventually(t, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		host = s.host
		return host != "" && s.firing == firing
	}, 30*time.Second, 10*time.Millisecond)
	return host
}

// startExporter returns a function that announces a diagnosis.
func startExporter(t *testing.T, base string, tune func(*alertExporter)) func(diagnosis.Diagnosis) {
	t.Helper()
	config := defaultConfig()
	config.ClientConfig.Endpoint = base
	e, err := newExporter(componenttest.NewNopTelemetrySettings(), config)
	require.NoError(t, err)
	tune(e)
	require.NoError(t, e.start(t.Context(), componenttest.NewNopHost()))
	t.Cleanup(func() { assert.NoError(t, e.shutdown(context.WithoutCancel(t.Context()))) })
	return func(d diagnosis.Diagnosis) {
		logs, err := wire.EncodeRecords([]wire.Record{{Sent: time.Now(), ValidFor: time.Minute, Diagnosis: &d}})
		require.NoError(t, errors.Join(err, e.consume(t.Context(), logs)))
	}
}

func TestAnAlertFiresAndEndsWhateverAlertmanagersClockSays(t *testing.T) {
	for _, ahead := range []time.Duration{-time.Hour, -time.Second, time.Hour} {
		member := startStandIn(t, "127.0.0.1:0", ahead)
		announce, d := startExporter(t, member.URL, func(*alertExporter) {}), diagnosistest.Fight(time.Now())
		announce(d)
		member.await(t, true)
		announce(diagnosistest.Resolved(d, time.Now()))
		member.await(t, false)
	}
}

func TestEveryAddressOfANameGetsEveryAlert(t *testing.T) {
	first := startStandIn(t, "127.0.0.1:0", 0)
	_, port, err := net.SplitHostPort(first.Listener.Addr().String())
	require.NoError(t, err)
	second, third := startStandIn(t, "127.0.0.2:"+port, 0), startStandIn(t, "127.0.0.3:"+port, 0)
	var count atomic.Int32
	count.Store(2)
	announce := startExporter(t, "http://localhost:"+port, func(e *alertExporter) {
		e.config.ResendInterval = 50 * time.Millisecond
		e.lookUp = func(context.Context, string, string) ([]netip.Addr, error) {
			if n := count.Load(); n > 0 {
				return addresses("127.0.0.1", "127.0.0.2", "127.0.0.3")[:n], nil
			}
			return nil, errors.New("DNS is down")
		}
	})
	d := diagnosistest.Fight(time.Now())
	announce(d)
	first.await(t, true)
	assert.Equal(t, "localhost:"+port, second.await(t, true))

	count.Store(3)
	third.await(t, true)

	count.Store(0)
	announce(diagnosistest.Resolved(d, time.Now()))
	for _, member := range []*standIn{first, second, third} {
		member.await(t, false)
	}
}

func TestOneServerIsCalledByItsName(t *testing.T) {
	point := &endpoint{url: &url.URL{Scheme: "https", Host: "localhost"}, byAddress: http.DefaultClient}
	assert.Equal(t, []string{"localhost"}, point.hostsAt(addresses("127.0.0.1", "::1", "::ffff:127.0.0.1")))
	assert.Equal(t, []string{"127.0.0.1:443", "127.0.0.2:443"}, point.hostsAt(addresses("127.0.0.2", "::1", "127.0.0.1")))
}

func addresses(texts ...string) (all []netip.Addr) {
	for _, text := range texts {
		all = append(all, netip.MustParseAddr(text))
	}
	return all
}
