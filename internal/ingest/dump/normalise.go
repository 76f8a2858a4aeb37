package dump

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/ingest/dump/kubectl"
	"github.com/rootspan/rootspan/internal/model/nested"
)

// otherTimeLayouts are how Python, Go's fmt and PowerShell write a time when a
// dump has been through them.
var otherTimeLayouts = []string{
	"2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z0700",
	"2006-01-02 15:04:05 -0700 MST", "2006-01-02T15:04:05", "2006-01-02 15:04:05",
}

// numberKeys are the counts that a diagnosis rests on.
var numberKeys = map[string]bool{
	"exitCode": true, "restartCount": true, "count": true, "generation": true, "observedGeneration": true,
	"replicas": true, "readyReplicas": true, "availableReplicas": true, "updatedReplicas": true,
	"unavailableReplicas": true, "containerPort": true, "initialDelaySeconds": true, "periodSeconds": true,
	"timeoutSeconds": true, "failureThreshold": true,
}

// normalise rewrites the times and numbers that another tool spelt its own
// way. Otherwise they would be dropped silently.
func normalise(node any) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			normalise(item)
		}
	case tree:
		for key, value := range node {
			text, isText := value.(string)
			number, isNumber := value.(float64)
			switch {
			case key == "labels" || key == "annotations" || key == "data" || key == "fieldsV1":
			case isNumber && number == math.Trunc(number) && math.Abs(number) < 1<<53:
				node[key] = int64(number)
			case !isText:
				normalise(value)
			case pastKeys[key] || key == "time" || key == "deletionTimestamp":
				node[key] = standardTime(text)
			case numberKeys[key]:
				if number, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64); err == nil {
					node[key] = number
				}
			}
		}
		// An exit code that was lost must not read as a clean exit.
		if ended, ok := node["terminated"].(tree); ok && nested.Text(ended, "reason") != "Completed" {
			if _, known := ended["exitCode"].(int64); !known {
				ended["exitCode"] = int64(kubectl.UnknownExitCode)
			}
		}
	}
}

// standardTime takes a time with no zone for UTC, as the API server gives it.
func standardTime(text string) string {
	if strings.HasSuffix(text, "Z") && strings.Contains(text, "T") {
		return text
	}
	for _, layout := range otherTimeLayouts {
		if at, err := time.Parse(layout, text); err == nil {
			return at.UTC().Format(time.RFC3339Nano)
		}
	}
	return text
}
