package dump

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/ingest/dump/kubectl"
	"github.com/rootspan/rootspan/internal/model/lines"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// kubeletLog finds the pods that a kubelet is failing to run. Its log is the only source
// on pods in the output of `kind export logs`, which holds no objects.
type kubeletLog struct {
	pods map[string]*failingPod
	last time.Time
}

type failingPod struct {
	namespace, name, container, reason, message string
	first, last                                 time.Time
	count                                       int
}

const (
	maxFailingPods = 5000
	// The kubelet repeats the error of a pod that still fails every 10 to 90 s.
	stillFailing = 2 * time.Minute
)

var (
	klogTime  = regex.New(`\b[IWEF](\d{4} \d\d:\d\d:\d\d)\.\d+ `)
	syncError = regex.New(`"Error syncing pod, skipping" err="\[?failed to \\"(\w+)\\" for \\"([^\\]+)\\" ` +
		`with (\w+): \\"(.*?)\\"\]?" pod="([^/"]+)/([^"]+)"`)
)

func (k *kubeletLog) add(line lines.Line) {
	isError := strings.Contains(line.Text, `"Error syncing pod`)
	if !isError && k.pods == nil {
		return
	}
	// The lines have no year, so only the time between them is used.
	if m := klogTime.FindStringSubmatch(line.Text[:min(len(line.Text), 160)]); m != nil {
		k.last, _ = time.Parse("0102 15:04:05", m[1])
	}
	if !isError {
		return
	}
	m := syncError.FindStringSubmatch(line.Text)
	if m == nil || len(k.pods) >= maxFailingPods {
		return
	}
	if k.pods == nil {
		k.pods = map[string]*failingPod{}
	}
	pod := k.pods[m[5]+"/"+m[6]]
	if pod == nil {
		pod = &failingPod{namespace: m[5], name: m[6], first: k.last}
		k.pods[m[5]+"/"+m[6]] = pod
	}
	pod.last = k.last
	pod.count++
	if m[1] != "StartContainer" {
		m[2] = ""
	}
	// A back-off says less than the failed pull before it.
	if m[3] != "ImagePullBackOff" || pod.reason != "ErrImagePull" {
		pod.container, pod.reason, pod.message = m[2], m[3], strings.ReplaceAll(m[4], `\\\"`, `"`)
	}
}

func (k *kubeletLog) finish(file *scroll) {
	for _, key := range slices.Sorted(maps.Keys(k.pods)) {
		pod := k.pods[key]
		if k.last.Sub(pod.last) > stillFailing {
			continue
		}
		file.store.addView(file, kubectl.FailingPod(kubectl.Failure{
			Namespace: pod.namespace, Pod: pod.name, Container: pod.container, Reason: pod.reason, Message: pod.message,
			First: k.last.Sub(pod.first), Last: k.last.Sub(pod.last), Count: pod.count,
		}))
	}
}
