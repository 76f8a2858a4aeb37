// Package classifier names the likely cause of an error that no signature fits.
//
// It is a linear model over the words of the error. Its weights are data, which
// go generate fits to the labelled messages in testdata. It abstains when unsure.
package classifier

import (
	"cmp"
	_ "embed"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

//go:generate go test -run TestWeightsAreCurrent -update

// weightsFile has a line for each feature: its text, and then cause=weight for each cause that it speaks for or
// against.
//
//go:embed weights.tsv
var weightsFile string

// These are the least leads that the best cause needs over the next. TestUnseenPrograms checks how often each is right.
const (
	likelyLead = 40
	sureLead   = 150
)

const wordsShown = 3

// Answer is zero where the classifier abstains.
type Answer struct {
	Cause diagnosis.Cause
	// Sure marks a clear lead.
	Sure bool
	// Words are those that did most for the cause.
	Words []string
}

// model has each feature's weights, in hundredths.
type model map[string]map[diagnosis.Cause]int

// weightLines is in the order of the features.
var weightLines = sync.OnceValue(func() []string { return strings.Split(strings.TrimSuffix(weightsFile, "\n"), "\n") })

// weightsOf reads only the lines of some features, since a message has few of the ten thousand.
func weightsOf(found []feature) model {
	m := model{}
	for _, f := range found {
		i, known := slices.BinarySearchFunc(weightLines(), f.key, func(line, key string) int {
			text, _, _ := strings.Cut(line, "\t")
			return strings.Compare(text, key)
		})
		if !known {
			continue
		}
		fields := strings.Split(weightLines()[i], "\t")[1:]
		m[f.key] = make(map[diagnosis.Cause]int, len(fields))
		for _, field := range fields {
			cause, weight, _ := strings.Cut(field, "=")
			m[f.key][diagnosis.Cause(cause)], _ = strconv.Atoi(weight)
		}
	}
	return m
}

// Read classifies an error.
func Read(message string) Answer {
	found := features(message)
	return weightsOf(found).read(found)
}

func (m model) read(found []feature) Answer {
	// The empty cause stands for those that no word speaks of.
	scores := map[diagnosis.Cause]int{diagnosis.Unknown: 0, "": 0}
	for _, f := range found {
		for cause, weight := range m[f.key] {
			scores[cause] += weight
		}
	}
	bestFirst := func(a, b diagnosis.Cause) int { return cmp.Or(scores[b]-scores[a], cmp.Compare(a, b)) }
	ranked := slices.SortedFunc(maps.Keys(scores), bestFirst)
	best, lead := ranked[0], float64(scores[ranked[0]]-scores[ranked[1]])*scale(len(found))
	if best == diagnosis.Unknown || best == "" || lead < likelyLead {
		return Answer{}
	}
	answer := Answer{Cause: best, Sure: lead >= sureLead}
	slices.SortStableFunc(found, func(a, b feature) int { return m[b.key][best] - m[a.key][best] })
	for _, f := range found {
		speaksForIt := f.word != "" && m[f.key][best] > 0
		if len(answer.Words) < wordsShown && speaksForIt && !slices.Contains(answer.Words, f.word) {
			answer.Words = append(answer.Words, f.word)
		}
	}
	return answer
}

// scale keeps a long message from seeming surer than a short one.
func scale(features int) float64 { return 1 / math.Sqrt(float64(max(features, 1))) }
