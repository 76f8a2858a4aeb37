package usage

import (
	"go.opentelemetry.io/collector/pdata/pcommon"
	"k8s.io/apimachinery/pkg/util/validation"
)

type measure int

const (
	cores measure = iota
	cpuSeconds
	workingSet
	periods
	throttledPeriods
	measures
)

// meaning says what a metric measures, and how to find its source. source returns false for anything that is
// neither a pod nor a pod's container.
type meaning struct {
	measure measure
	source  func(attributes) (source, bool)
}

// meanings has Prometheus's names also as they are once their suffixes are trimmed.
var meanings = map[string]meaning{
	"container.cpu.usage":          {cores, kubeletContainer},
	"container.cpu.time":           {cpuSeconds, kubeletContainer},
	"container.memory.working_set": {workingSet, kubeletContainer},
	"k8s.pod.cpu.usage":            {cores, kubeletPod},
	"k8s.pod.cpu.time":             {cpuSeconds, kubeletPod},
	"k8s.pod.memory.working_set":   {workingSet, kubeletPod},

	"container_cpu_usage_seconds_total":         {cpuSeconds, cgroup},
	"container_cpu_usage_seconds":               {cpuSeconds, cgroup},
	"container_cpu_usage":                       {cpuSeconds, cgroup},
	"container_cpu_cfs_periods_total":           {periods, cgroup},
	"container_cpu_cfs_periods":                 {periods, cgroup},
	"container_cpu_cfs_throttled_periods_total": {throttledPeriods, cgroup},
	"container_cpu_cfs_throttled_periods":       {throttledPeriods, cgroup},
	"container_memory_working_set_bytes":        {workingSet, cgroup},
	"container_memory_working_set":              {workingSet, cgroup},
}

// container has no name where it stands for the whole pod.
type container struct{ namespace, pod, name string }

// valid keeps out any text that Kubernetes would not take as a name, since names are not redacted.
func (c container) valid() bool {
	return len(validation.IsDNS1123Label(c.namespace)) == 0 && len(validation.IsDNS1123Subdomain(c.pod)) == 0 &&
		(c.name == "" || len(validation.IsDNS1123Label(c.name)) == 0)
}

// source tells apart the series of one container: those of two runs overlap, and cAdvisor can count each CPU by itself.
type source struct {
	container
	run, cpu string
	cadvisor bool
}

type attributes struct{ point, resource pcommon.Map }

// get looks at the resource too, since a processor may have moved a label there.
func (a attributes) get(key string) string {
	value, found := a.point.Get(key)
	if !found {
		if value, found = a.resource.Get(key); !found {
			return ""
		}
	}
	return value.Str()
}

func kubeletPod(a attributes) (source, bool) {
	pod := container{namespace: a.get("k8s.namespace.name"), pod: a.get("k8s.pod.name")}
	return source{container: pod, run: a.get("k8s.pod.uid")}, pod.pod != ""
}

func kubeletContainer(a attributes) (source, bool) {
	from, ofPod := kubeletPod(a)
	from.name = a.get("k8s.container.name")
	return from, ofPod && from.name != ""
}

// cgroup does not read the k8s.* attributes, which after a scrape name the pod that was scraped.
func cgroup(a attributes) (source, bool) {
	of := container{namespace: a.get("namespace"), pod: a.get("pod"), name: a.get("container")}
	// Under containerd the pause container has no name, like the pod as a whole, but it has an image.
	pause := of.name == "POD" || of.name == "" && (a.get("image") != "" || a.get("name") != "")
	return source{container: of, run: a.get("id"), cpu: a.get("cpu"), cadvisor: true}, of.pod != "" && !pause
}
