package observation

import "time"

// Interval is the length of time that one Traffic sums up. Intervals start at its multiples.
const Interval = 10 * time.Second

// MaxExamples bounds each list of example traces.
const MaxExamples = 2

// Folded is the name under which a connector sums up the operations, and then also the addresses, past its bounds.
const Folded = "other"

// Party is a program that sends spans, as far as its resource attributes tell. Any field may be empty.
type Party struct {
	Service   string `json:"service,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	// Kind and Workload name what runs its pod: Deployment and api.
	Kind     string `json:"kind,omitempty"`
	Workload string `json:"workload,omitempty"`
	Pod      string `json:"pod,omitempty"`
	IP       string `json:"ip,omitempty"`
	Node     string `json:"node,omitempty"`
}

// Traffic sums up the requests and calls that one pod finished in one interval.
// Several for the same pod and interval add up, since spans come late and through several connectors.
type Traffic struct {
	Start    time.Time  `json:"start"`
	Party    Party      `json:"party"`
	Requests []Requests `json:"requests,omitempty"`
	Calls    []Calls    `json:"calls,omitempty"`
}

// Requests are those of one operation that a pod served. Each is a span whose parent is absent or in another service.
type Requests struct {
	Operation string  `json:"operation"`
	Total     Latency `json:"total"`
	// Own is the time in which none of a request's calls was under way.
	Own Latency `json:"own"`
	// Errors counts the requests that failed, and OwnErrors those among them in which no call failed.
	Errors    int `json:"errors,omitempty"`
	OwnErrors int `json:"ownErrors,omitempty"`
	// Slowest is chosen by Own time, and Failed from the OwnErrors.
	Examples
}

// Calls are those that a pod made to one operation of one callee.
type Calls struct {
	// Callee is zero if no span of the callee arrived. Address then says where the calls went, if their spans tell.
	Callee  Party  `json:"callee,omitzero"`
	Address string `json:"address,omitempty"`
	// Operation is the callee's name for it, or else the caller's.
	Operation string  `json:"operation"`
	Total     Latency `json:"total"`
	// Way is the time that a call spent outside the callee's span. It covers the calls that have a span at both
	// ends and that the caller waited for until they ended.
	Way Latency `json:"way,omitzero"`
	// Errors counts the calls that failed, and Timeouts those among them that the caller gave up on.
	Errors   int `json:"errors,omitempty"`
	Timeouts int `json:"timeouts,omitempty"`
	// Slowest is chosen by Way, or by Total if there is no callee.
	Examples
}

// Examples are trace ids, in hex, and what one of the failed spans said.
type Examples struct {
	Slowest []string `json:"slowest,omitempty"`
	Failed  []string `json:"failed,omitempty"`
	Error   string   `json:"error,omitempty"`
}

// Usage is what a container used lately. A value of 0 was not measured.
type Usage struct {
	Pod Ref `json:"pod"`
	// Container is empty for the whole pod.
	Container string `json:"container,omitempty"`
	// CPU is in cores, and Memory is the working set in bytes.
	CPU    float64 `json:"cpu,omitempty"`
	Memory int64   `json:"memory,omitempty"`
	// Periods counts the CPU scheduler's periods since the last Usage, and Throttled those in which it hit its limit.
	Periods   int64 `json:"periods,omitempty"`
	Throttled int64 `json:"throttled,omitempty"`
}
