package reportexporter

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// serveChanges answers with the changes within the time that the parameter since gives.
func (e *reportExporter) serveChanges(w http.ResponseWriter, r *http.Request) {
	within, err := time.ParseDuration(cmp.Or(r.URL.Query().Get("since"), "1h"))
	if err != nil || within <= 0 {
		http.Error(w, "write since like 30m or 12h", http.StatusBadRequest)
		return
	}
	now := time.Now().UTC()
	report, week := e.shown(now)
	answer := diagnosis.Changes{Now: now, Since: now.Add(-within), Gaps: append([]diagnosis.Gap{}, report.Gaps...)}
	isTooOld := func(c diagnosis.Change) bool { return c.Time.Before(answer.Since) }
	answer.Changes = slices.DeleteFunc(append([]diagnosis.Change{}, week.Changes...), isTooOld)
	answer.Total = len(answer.Changes)
	if week.Remembers.After(answer.Since) {
		answer.Gaps = append(answer.Gaps, diagnosis.Gap{
			Reason: "history_lost", Subject: "earlier changes",
			Text: "The collector remembers nothing from before " + week.Remembers.Format(time.RFC3339) + ".",
		})
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	_ = json.NewEncoder(w).Encode(answer) // The reader has left; there is nobody to tell.
}
