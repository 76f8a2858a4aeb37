package kubectl

import (
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// parseLabels reads key=value pairs. It is nil where there are none.
func parseLabels(pairs []string) any {
	labels := tree{}
	for _, pair := range pairs {
		if key, value, found := strings.Cut(strings.TrimSpace(pair), "="); found && !strings.Contains(key, " ") {
			labels[key] = value
		}
	}
	if len(labels) == 0 {
		return nil
	}
	return labels
}

// operators are the API's names for those that kubectl prints.
var operators = map[string]string{
	"in": "In", "notin": "NotIn", "!=": "NotIn",
	"exists": "Exists", "!": "DoesNotExist", "doesnotexist": "DoesNotExist", "gt": "Gt", "lt": "Lt",
}

// parseSelector reads "app=web,tier in (a,b)" as a label selector. It is nil for anything else.
func parseSelector(text string) any {
	requirements, err := labels.ParseToRequirements(text)
	if err != nil || len(requirements) == 0 {
		return nil
	}
	selector := tree{}
	for _, r := range requirements {
		if values := r.ValuesUnsorted(); r.Operator() == selection.Equals || r.Operator() == selection.DoubleEquals {
			put(selector, "matchLabels", r.Key(), values[0])
		} else {
			add(selector, "matchExpressions", requirement(r.Key(), string(r.Operator()), values))
		}
	}
	return selector
}

func requirement(key, operator string, values []string) tree {
	r := tree{"key": key, "operator": operators[operator]}
	set(r, "values", anyList(values))
	return r
}

var nodeRequirement = regex.New(`^(Term \d+:\s+)?(\S+) (in|notin|exists|doesnotexist|gt|lt)(?: \[(.*)\])?$`)

// nodeTerms reads the lines under a volume's Node Affinity.
func nodeTerms(body []entry) any {
	affinity := tree{}
	for _, e := range body {
		if strings.HasPrefix(e.key, "Term ") {
			add(affinity, "terms", tree{})
		}
		if m := nodeRequirement.FindStringSubmatch(e.text); m != nil {
			add(last(affinity, "terms"), "matchExpressions", requirement(m[2], m[3], words(m[4:])))
		}
	}
	return affinity["terms"]
}
