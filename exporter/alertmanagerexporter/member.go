package alertmanagerexporter

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"
)

const (
	alertsPerPost = 256
	maxErrorBytes = 512
	// skewTolerance is how far a member's clock may be from what it is taken to be. A Date header has whole seconds.
	skewTolerance = 3 * time.Second
)

// member is one Alertmanager.
type member struct {
	url url.URL
	// name is the Host header.
	name    string
	client  *http.Client
	changed chan struct{}
	stop    context.CancelFunc
	// ahead is how far its clock is ahead of ours.
	ahead time.Duration
}

func (m *member) wake() {
	select {
	case m.changed <- struct{}{}:
	default:
	}
}

// post gives each end by the member's own clock, and a little early. Alertmanager
// ignores an end that is even a moment in its future, if the alert has a later one already.
func (m *member) post(ctx context.Context, alerts []alert) error {
	for i, a := range alerts {
		alerts[i] = a.endingAt(a.EndsAt.Add(m.ahead - skewTolerance))
	}
	for chunk := range slices.Chunk(alerts, alertsPerPost) {
		if err := m.postChunk(ctx, chunk); err != nil {
			return err
		}
	}
	return nil
}

func (m *member) postChunk(ctx context.Context, alerts []alert) error {
	body, err := json.Marshal(alerts)
	if err != nil {
		return fmt.Errorf("encode alerts: %w", err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.url.String(), bytes.NewReader(body))
	if err != nil {
		return fmt.Errorf("post alerts: %w", err)
	}
	request.Host = m.name
	request.Header.Set("Content-Type", "application/json")
	response, err := m.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes)) // Only the status decides.
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("post alerts to %s: %s: %s", m.url.Redacted(), response.Status, bytes.TrimSpace(answer))
	}
	date, err := http.ParseTime(response.Header.Get("Date"))
	if err == nil && (time.Until(date)-m.ahead).Abs() > skewTolerance {
		m.ahead = time.Until(date)
		m.wake()
	}
	return nil
}
