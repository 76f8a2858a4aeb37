package traced

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/traffic"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// rounded keeps two digits, which is all that a histogram knows.
func rounded(x float64) float64 {
	value, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 2, 64), 64)
	return value
}

func duration(d time.Duration) string {
	if ms := rounded(d.Seconds() * 1000); ms < 1000 {
		return fmt.Sprint(ms, " ms")
	}
	return fmt.Sprint(rounded(d.Seconds()), " s")
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func names(refs []diagnosis.Ref) string {
	return phrase.ListOf(refs, func(ref diagnosis.Ref) string { return ref.Name })
}

func somePods(f *traffic.Fault) string {
	if len(f.Pods) == 1 {
		return fmt.Sprintf("pod %s (one of %d)", f.Pods[0], 1+f.CalmPods)
	}
	return fmt.Sprint(len(f.Pods), " of ", len(f.Pods)+f.CalmPods, " pods")
}

// timesSlower compares a slow request with a usual one, as its caller sees them.
func timesSlower(t *traffic.Trouble, f *traffic.Fault) float64 {
	usual := cmp.Or(t.Usual, f.Usual)
	if f.Place == traffic.WayIn {
		usual = f.UsualCall
	} else if f.Operation != "" || f.Place == traffic.Opaque {
		usual = f.Usual
	}
	return rounded(1 + f.Extra.Seconds()/max(usual, time.Microsecond).Seconds())
}

// slower gives a factor only where that says more than the time.
func slower(times float64, extra time.Duration) string {
	if times < 2 || times >= 1000 {
		return duration(extra) + " slower"
	}
	return fmt.Sprint(math.Round(times), " times slower")
}

// suffers says how a caller's calls go wrong.
func suffers(calls []*traffic.Fault) string {
	switch {
	case slices.ContainsFunc(calls, func(f *traffic.Fault) bool { return f.Timeouts > 0 && 10*f.Timeouts >= f.Bad }):
		return "times out"
	case slices.ContainsFunc(calls, func(f *traffic.Fault) bool { return f.Failing }):
		return "gets errors"
	}
	return "is slow"
}

func noun(f *traffic.Fault) string {
	switch {
	case f.Operation != "":
		return "its requests for " + f.Operation
	case len(f.Peers) == 0:
		return "its requests"
	case f.Place == traffic.WayOut || f.Place == traffic.Onward:
		return "its calls to " + names(f.Peers)
	}
	return "the calls from " + names(f.Peers)
}

// measured says what was counted.
func measured(f *traffic.Fault) string {
	whose, what, _ := strings.Cut(noun(f), " ")
	counted := fmt.Sprint(f.Bad, " of ", whose, " latest ", f.All, " ", what)
	if f.Pods != nil {
		counted += " in " + somePods(f)
	}
	usual := ", where " + percent(f.UsualShare) + " is usual"
	switch {
	case f.Failing && f.Place == traffic.Inside:
		return counted + " fail with no failed call in them" + usual
	case f.Failing && (f.Place == traffic.WayIn || f.Place == traffic.WayOut):
		return counted + " fail with no span at the other end" + usual
	case f.Failing:
		return counted + " fail" + usual
	}
	part := map[traffic.Place]string{
		traffic.Inside: " outside their calls",
		traffic.WayIn:  " outside its own span",
		traffic.WayOut: " outside the callee's span",
	}[f.Place]
	return fmt.Sprintf("%s take about %s%s, where %s is usual",
		counted, duration(f.Usual+f.Extra), part, duration(f.Usual))
}

// tellWhere says what is ruled out by the place at which the time is lost.
func tellWhere(f *finding.Finding, t *traffic.Trouble, main *traffic.Fault) {
	inside := slices.ContainsFunc(t.Own, func(own *traffic.Fault) bool { return own.Place == traffic.Inside })
	switch {
	case main.Place == traffic.Opaque:
		f.NotSeen = append(f.NotSeen, "its own spans of these calls, which would tell it from the way to it")
	case len(main.NewCallees) > 0:
		f.Explain("At about that time it began to call %s", names(main.NewCallees))
	case main.Place == traffic.Unplaced:
		f.Explain("No part of its spans is unusual by itself, " +
			"so the fault may be in a proxy in front of it, or in how many calls it makes")
	case inside || main.Failing:
	case main.Place == traffic.WayIn:
		f.Explain("Its own work is as fast as usual, so the time is lost on the way to it, " +
			"or while requests wait to be taken up")
	default:
		f.Explain("What it calls is as fast as usual, so the time is lost at its own end")
	}
	if main.Place == traffic.WayIn && len(main.CalmPeers) > 0 {
		f.Explain("The calls from %s are as usual", names(main.CalmPeers))
	} else if main.Place == traffic.WayOut && len(main.CalmPeers) > 0 {
		f.Explain("Its calls to %s are as usual", names(main.CalmPeers))
	}
}
