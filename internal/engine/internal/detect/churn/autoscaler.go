package churn

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/detect/writer"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

const (
	// minTurns is three rounds of up and down; slowestTurn keeps out load that merely varies.
	minTurns    = 5
	slowestTurn = 10 * time.Minute
)

var rescale = regex.New(`New size: (\d+); reason: (.*)`)

// flapping reports the subject's replica count going up and down under one autoscaler.
func flapping(p *detect.Pass) bool {
	if p.Is("HorizontalPodAutoscaler") {
		return flappingByEvents(p)
	}
	fields := writer.Fields(p, minTurns+1)
	i := slices.IndexFunc(fields, func(f *store.Field) bool { return f.Path == "spec.replicas" })
	if i < 0 {
		return false
	}
	field := fields[i]
	low, high, turns := swing(field.Writes)
	span := field.Last().Time.Sub(field.Writes[0].Time)
	// Scaling to zero between bursts of work is what such autoscalers are for.
	tooSlow := span > time.Duration(turns)*slowestTurn
	if turns < minTurns || tooSlow || low == 0 || writer.Is(p, field.Last().Writer, rules.Person) {
		return false
	}
	f := flap(field.First, writer.Name(p.Store, p.Rules, p.Subject, field.Last()), low, high)
	f.Explain("The count changed direction %d times in %s", turns, phrase.Duration(span))
	writer.Record(p, f, field)
	if autoscalers := writer.Autoscalers(p.Store, p.Subject); len(autoscalers) == 1 {
		advise(f, autoscalers[0])
		f.Needs = append(f.Needs, autoscalers[0].Ref())
	} else if len(autoscalers) > 1 {
		f.Because(diagnosis.FieldFight, finding.Counted,
			"the HorizontalPodAutoscalers %s and %s pull spec.replicas between %d and %d",
			autoscalers[0].Name(), autoscalers[1].Name(), low, high)
		f.AddFix("Keep one autoscaler, and give it the metrics of both",
			phrase.Kubectl(p.Subject.Namespace, "get", "hpa"))
	}
	p.Report(f)
	return true
}

func swing(writes []store.Write) (low, high, turns int) {
	direction := 0
	for i, w := range writes {
		from, _ := strconv.Atoi(w.From)
		to, _ := strconv.Atoi(w.To)
		if i == 0 {
			low, high = from, from
		}
		if (to-from)*direction < 0 {
			turns++
		}
		low, high, direction = min(low, to), max(high, to), to-from
	}
	return low, high, turns
}

func flap(since time.Time, who string, low, high int) *finding.Finding {
	f := finding.New(diagnosis.ReconcileLoop, "is scaled up and down without end", since)
	f.Because(diagnosis.ScaleFlapping, finding.Counted, "%s swings between %d and %d replicas", who, low, high)
	return f
}

func advise(f *finding.Finding, autoscaler *store.Entry) {
	metrics := autoscaler.Get("[spec.metrics.#.resource.name,spec.metrics.#.*.metric.name]|@flatten").Array()
	f.Explain("It scales on %s", cmp.Or(phrase.ListOf(metrics, gjson.Result.String), "cpu"))
	f.AddFix("Give it a scale-up stabilization window, a longer scale-down window or a higher minReplicas",
		phrase.KubectlOn(autoscaler.Ref(), "edit"))
}

// flappingByEvents finds flapping from the autoscaler's events, for when the writes were not watched.
func flappingByEvents(p *detect.Pass) bool {
	var ups, downs, low, high int
	var first, last time.Time
	var seen []*store.Event
	for _, event := range p.Subject.Events() {
		found := rescale.FindStringSubmatch(event.Message)
		switch {
		case found == nil:
			continue
		case strings.Contains(found[2], "above target"):
			ups += event.Count
		case strings.Contains(found[2], "below target"):
			downs += event.Count
		}
		size, _ := strconv.Atoi(found[1])
		if low == 0 || size < low {
			low = size
		}
		high = max(high, size)
		first, last = detect.Earlier(first, event.First), detect.Later(last, event.Last)
		seen = append(seen, event)
	}
	rounds := min(ups, downs)
	// A slow climb and fall is many events and one round, so each size must have been reached again and again.
	repeated := slices.ContainsFunc(seen, func(e *store.Event) bool { return e.Count >= minTurns })
	tooSlow := last.Sub(first) > time.Duration(2*rounds)*slowestTurn
	if !repeated || rounds < minTurns || tooSlow || !p.Within(last, 2*slowestTurn) {
		return false
	}
	f := flap(first, "it", low, high)
	f.Symptom, f.Basis, f.Tally = "flaps", finding.Inferred, rounds
	f.Explain("It scaled up %d times and down %d times in %s", ups, downs, phrase.Duration(last.Sub(first)))
	for _, event := range seen[:min(len(seen), 4)] {
		f.AddEvent(event)
	}
	advise(f, p.Subject)
	p.Report(f)
	return true
}
