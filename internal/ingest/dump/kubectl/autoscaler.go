package kubectl

import (
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

var (
	metricCell = regex.New(`\b(cpu|memory)(): ([^\s/]+)/([^\s,]+)`)
	metricLine = regex.New(`^resource (\S+)(?: of container "(\S+)")? on pods[^:]*:\s+(\S+)(?: \(\S+\))? / (\S+)$`)
	scaleLine  = regex.New(`^\w+ pods:\s+(\d+) current / (\d+) desired$`)
)

func autoscalerRow(obj tree, r row) {
	set(obj, "spec.scaleTargetRef", reference(r["REFERENCE"]))
	setNumbers(obj, r,
		"MINPODS", "spec.minReplicas", "MAXPODS", "spec.maxReplicas", "REPLICAS", "status.currentReplicas")
	for _, m := range metricCell.FindAllStringSubmatch(r["TARGETS"], -1) {
		addMetric(obj, m[1], m[2], m[3], m[4])
	}
}

// readAutoscaler reads the metrics of resources. Other metrics are left out.
func readAutoscaler(obj tree, entries []entry) {
	for _, e := range entries {
		if m := metricLine.FindStringSubmatch(e.text); m != nil {
			addMetric(obj, m[1], m[2], m[3], m[4])
		} else if m := scaleLine.FindStringSubmatch(e.text); m != nil {
			set(obj, "status.currentReplicas", number(m[1]))
			set(obj, "status.desiredReplicas", number(m[2]))
		}
	}
}

func addMetric(autoscaler tree, resource, container, current, target string) {
	metric := func(key string, amount tree) tree {
		if container != "" {
			ofContainer := tree{"name": resource, "container": container, key: amount}
			return tree{"type": "ContainerResource", "containerResource": ofContainer}
		}
		return tree{"type": "Resource", "resource": tree{"name": resource, key: amount}}
	}
	wanted, targetType := metricAmount(target)
	wanted["type"] = targetType
	add(autoscaler, "spec.metrics", metric("target", wanted))
	if orNothing(current) != "" {
		amount, _ := metricAmount(current)
		add(autoscaler, "status.currentMetrics", metric("current", amount))
	}
}

func metricAmount(text string) (amount tree, targetType string) {
	if percent, is := strings.CutSuffix(text, "%"); is {
		return tree{"averageUtilization": number(percent)}, "Utilization"
	}
	return tree{"averageValue": text}, "AverageValue"
}
