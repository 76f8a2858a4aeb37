package enrich

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/rootspan/rootspan/internal/engine/internal/detect"
	"github.com/rootspan/rootspan/internal/engine/internal/finding"
	"github.com/rootspan/rootspan/internal/engine/internal/patch"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/knowledge/signature"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/regex"
)

func architecture(p *detect.Pass, f *finding.Finding) {
	if f.Pod() == nil {
		return
	}
	node := p.Get("Node", "", f.Pod().NodeName())
	if node == nil || node.Labels().Get("kubernetes.io/arch") == "" {
		return
	}
	arch := node.Labels().Get("kubernetes.io/arch")
	f.Explain("Node %s is %s", node.Name(), arch)
	f.AddEvidence(diagnosis.FromStatus, node.Ref(), time.Time{}, "kubernetes.io/arch=%s", arch)
	f.Facts["architecture"] = arch
}

// portHolder says who else may listen on the port: a pod on the same host, or a container beside it.
func portHolder(p *detect.Pass, f *finding.Finding) {
	pod := f.Pod()
	if pod == nil || f.Match == nil {
		return
	}
	declares := func(c observation.Container) bool {
		return slices.ContainsFunc(c.Ports, func(port observation.Port) bool {
			return strconv.Itoa(int(port.Number)) == f.Match.Group("port")
		})
	}
	for _, c := range pod.PodSpec().Containers {
		if c.Name != f.Container && declares(c) {
			f.Explain("Container %s declares that port too, and the containers of a pod share their ports", c.Name)
			f.AddFix("Give one of the two another port", phrase.KubectlOn(p.Subject.Ref(), "edit"))
			return
		}
	}
	if !pod.PodSpec().HostNetwork {
		return
	}
	f.Explain("With hostNetwork it shares the ports of node %s", pod.NodeName())
	for _, other := range p.PodsOn(pod.NodeName()) {
		runsOnHost := other != pod && other.PodSpec().HostNetwork && store.IsReady(other)
		if runsOnHost && slices.ContainsFunc(other.PodSpec().Containers, declares) {
			f.Explain("%s runs there and declares that port", phrase.Object(other.Subject().Ref()))
			f.AddEvidence(diagnosis.FromStatus, other.Ref(), time.Time{},
				"ready, on the host's network, with port %s", f.Match.Group("port"))
			f.AddFix("Remove one of the two, or give this one another port", nil)
			return
		}
	}
}

var heapSize = regex.New(`-Xmx(\d+)([mMgG])|--max[-_]old[-_]space[-_]size=(\d+)`)

// memory compares the limit with the heap that the runtime is told to take.
func memory(f *finding.Finding) {
	if f.Pod() == nil {
		return
	}
	c := container(f)
	written, _ := f.Pod().Pod().Limit(c, "memory")
	limit, err := resource.ParseQuantity(written)
	if err != nil {
		return
	}
	if f.Basis != finding.Stated { // the kernel's kill has said so
		f.Explain("Its memory limit is %s", written)
	}
	found := heapSize.FindStringSubmatch(strings.Join(settingsOf(c), " "))
	if found == nil {
		return
	}
	mebibytes, _ := strconv.ParseInt(found[1]+found[3], 10, 32)
	if strings.EqualFold(found[2], "g") {
		mebibytes <<= 10
	}
	// A runtime needs about a quarter more than its heap.
	if mebibytes<<20 > limit.Value()*4/5 {
		f.Explain("It is started with %s, which leaves it no room within that limit", found[0])
		f.AddFix("Or lower "+found[0]+" to about three quarters of the limit", nil)
	} else {
		f.Explain("It is started with %s", found[0])
	}
}

// limitUnit finds a memory limit in which nothing can start, as when 128m is written for 128Mi.
func limitUnit(p *detect.Pass, f *finding.Finding) {
	cause := f.Cause.Base()
	mayBeLimit := cause == diagnosis.OutOfMemory || f.Cause == diagnosis.PodNetwork || cause == diagnosis.Unknown
	if f.Pod() == nil || f.Stage == finding.Scheduling || !mayBeLimit {
		return
	}
	for _, c := range f.Pod().PodSpec().Containers {
		written, _ := f.Pod().Pod().Limit(c, "memory")
		limit, err := resource.ParseQuantity(written)
		if err != nil || limit.IsZero() || limit.Value() >= 1<<20 {
			continue
		}
		f.Because("out_of_memory.limit_unit", finding.Stated,
			"its memory limit of %s is %g bytes", written, limit.AsApproximateFloat64())
		f.AddEvidence(diagnosis.FromStatus, f.Pod().Ref(), time.Time{},
			"container %s: memory limit %s", c.Name, written)
		f.Facts["memory_limit"], f.Fixes, f.OwnCheck = written, nil, true
		meant := strings.TrimRight(written, "mkKi") + "Mi"
		resources := phrase.Nest("limits.memory", meant)
		if c.Requests["memory"] == written {
			resources["requests"] = phrase.Nest("memory", meant)
		}
		f.AddFix("Change the memory limit of container "+c.Name+" from "+written+" to "+meant,
			patch.Container(p.Subject, c, phrase.Nest("resources", resources)))
		return
	}
}

func settingsOf(c observation.Container) []string {
	settings := slices.Clone(c.Command)
	for env := range c.Env.All {
		settings = append(settings, env.Value)
	}
	return settings
}

// account notes a pod that is denied as the default ServiceAccount while one was made for it.
func account(p *detect.Pass, f *finding.Finding) {
	if f.Pod() == nil || f.Match == nil || !strings.HasSuffix(f.Match.Group("user"), ":default") {
		return
	}
	f.Explain("It runs as the default ServiceAccount")
	for _, own := range p.InOrder("ServiceAccount", p.Subject.Namespace) {
		namedAlike := strings.HasPrefix(own.Name(), p.Subject.Name()) || strings.HasPrefix(p.Subject.Name(), own.Name())
		if own.Name() != "default" && namedAlike {
			f.AddEvidence(diagnosis.FromStatus, own.Ref(), time.Time{}, "exists")
			f.AddFirstFix("If ServiceAccount "+own.Name()+" was meant for it, set it as serviceAccountName",
				phrase.KubectlOn(p.Subject.Ref(), "edit"))
			return
		}
	}
}

// stalePod notes a StatefulSet's pod of an earlier template, which is never replaced while it is not ready.
func stalePod(p *detect.Pass, f *finding.Finding) {
	pod := f.Pod()
	if !p.Is("StatefulSet") || pod == nil || p.Subject.Template() == nil {
		return
	}
	if store.IsReady(pod) || f.Stage == finding.Terminating {
		return
	}
	revision, latest := pod.Labels().Get("controller-revision-hash"), p.Subject.Get("status.updateRevision").Str
	image := p.Subject.Template().Spec.Container(f.Container).Image
	otherRevision := revision != "" && latest != "" && revision != latest
	otherImage := revision == "" && image != "" && !pod.Partial() && image != container(f).Image
	if otherRevision || otherImage {
		f.Explain("The pod is of an earlier template, and a StatefulSet does not replace a pod that is not ready")
		f.AddFix("If the template has been mended since, delete the pod",
			phrase.Kubectl(pod.Namespace, "delete", "pod", pod.Name()))
	}
}

// quotedSetting gives a cause to a crash whose error quotes the whole value of one of its variables.
func quotedSetting(f *finding.Finding) {
	if f.Class != diagnosis.CrashLoop || f.Pod() == nil || !f.Is(diagnosis.Unknown, diagnosis.Panic) {
		return
	}
	if signature.TopicOf(f.Message) == signature.Dependency {
		return
	}
	for env := range container(f).Env.All {
		quoted := strings.Contains(f.Message, `'`+env.Value+`'`) || strings.Contains(f.Message, `"`+env.Value+`"`)
		if quoted && len(env.Value) > 1 && cannotUse.MatchString(f.Message) {
			f.Because("bad_config.value", finding.Inferred,
				"it cannot use the value of %s, %s", env.Name, phrase.Quote(env.Value))
			f.AddFirstFix("Correct "+env.Name, phrase.KubectlOn(f.Root, "edit"))
			return
		}
	}
}

var cannotUse = regex.New(`(?i)convert|pars|invalid|format|unknown|unsupported|unrecogni|not a valid` +
	`|ValueError|NumberFormat`)
