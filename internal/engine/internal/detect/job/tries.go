package job

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
)

// openFailures returns a Job's failed pods that nothing has made good, the latest first,
// and how many tries they stand for.
func openFailures(p *detect.Pass, job *store.Entry) (failed []*store.Entry, tries int) {
	all, counted := failedPods(job), int(job.Get("status.failed").Int())
	completed := job.Get("status.completedIndexes").Str
	madeGood := func(pod *store.Entry) bool { return holdsIndex(completed, indexOf(pod)) }
	failed = slices.DeleteFunc(slices.Clone(all), madeGood)
	if failure(job).True() {
		return failed, max(len(failed), counted)
	}
	failed = slices.DeleteFunc(failed, func(pod *store.Entry) bool { return handsOver(p, job, pod) })
	retries := longRetries(p, job, failed)
	failed = slices.DeleteFunc(failed, func(pod *store.Entry) bool {
		started, found := retries[indexOf(pod)]
		return found && !started.Before(pod.Created())
	})
	succeeded := int(job.Get("status.succeeded").Int())
	switch {
	case failedIndexes(job) != "":
		return failed, max(len(failed), counted)
	case len(failed) == 0 && (len(all) > 0 || len(retries) > 0):
		return nil, 0
	case succeeded == 0 && len(failed) == len(all):
		return failed, max(len(failed), counted)
	case succeeded == 0 || mostOfOneIndex(failed) >= minTries:
		return failed, len(failed)
	}
	// A Job of many tasks may lose some tries on its way, so only those since its last success count.
	last := lastSuccess(job)
	failed = slices.DeleteFunc(failed, func(pod *store.Entry) bool { return endOf(pod).Before(last) })
	if len(failed) < minTries || last.IsZero() && counted <= succeeded {
		return nil, 0
	}
	if last.IsZero() {
		return failed, max(len(failed), counted)
	}
	return failed, len(failed)
}

// longRetries returns, by index, the start of a try that has run clearly longer than those that failed.
func longRetries(p *detect.Pass, job *store.Entry, failed []*store.Entry) map[string]time.Time {
	enough := time.Minute
	if len(failed) == 0 {
		enough = patience
	}
	for _, pod := range failed {
		if s := failedContainer(pod); s != nil {
			enough = max(enough, 2*s.Ended.Length()+time.Minute)
		}
	}
	retries := map[string]time.Time{}
	if len(failed) == 0 && job.Get("status.failed").Int() == 0 {
		return retries
	}
	for pod := range job.Pods {
		if pod.Phase() == "Running" && p.Outlasted(pod.Created(), enough) {
			retries[indexOf(pod)] = detect.Later(retries[indexOf(pod)], pod.Created())
		}
	}
	return retries
}

func lastSuccess(job *store.Entry) (at time.Time) {
	for pod := range job.Pods {
		if pod.Phase() == "Succeeded" {
			at = detect.Later(at, endOf(pod))
		}
	}
	return at
}

// failedIndexes returns the indexes that have used up their tries, unless a successPolicy may do without them.
func failedIndexes(job *store.Entry) string {
	if job.Get("spec.successPolicy").Exists() && !failure(job).True() {
		return ""
	}
	return job.Get("status.failedIndexes").Str
}

// indexOf is empty for a pod of a Job that is not indexed.
func indexOf(pod *store.Entry) string {
	const key = "batch.kubernetes.io/job-completion-index"
	return cmp.Or(pod.Labels().Get(key), pod.Annotations().Get(key))
}

func mostOfOneIndex(failed []*store.Entry) (most int) {
	counts := map[string]int{}
	for _, pod := range failed {
		if index := indexOf(pod); index != "" {
			counts[index]++
			before, _ := strconv.Atoi(pod.Annotations().Get("batch.kubernetes.io/job-index-failure-count"))
			most = max(most, counts[index], before+1)
		}
	}
	return most
}

// holdsIndex reads a list such as "1,3-5".
func holdsIndex(list, index string) bool {
	n, err := strconv.Atoi(index)
	if err != nil {
		return false
	}
	for part := range strings.SplitSeq(list, ",") {
		from, to, _ := strings.Cut(part, "-")
		first, err := strconv.Atoi(from)
		last, _ := strconv.Atoi(cmp.Or(to, from))
		if err == nil && first <= n && n <= last {
			return true
		}
	}
	return false
}
