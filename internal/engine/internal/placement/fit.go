package placement

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"

	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/model/observation"
)

// This file hands slim pods and nodes to the scheduler's own code, so that the answers are the scheduler's.

// Matcher returns a test for a node selector and for terms of which a node must fit one.
func Matcher(selector map[string]string, terms ...[]observation.Requirement) func(*store.Entry) bool {
	var affinity *corev1.Affinity
	keys := slices.Collect(maps.Keys(selector))
	for _, r := range slices.Concat(terms...) {
		keys = append(keys, r.Key)
	}
	if len(terms) > 0 {
		required := &corev1.NodeSelector{}
		for _, term := range terms {
			required.NodeSelectorTerms = append(required.NodeSelectorTerms, typedTerm(term))
		}
		affinity = &corev1.Affinity{
			NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: required},
		}
	}
	rule, node := nodeaffinity.NewRequiredNodeAffinity(selector, affinity), &corev1.Node{}
	node.Labels = map[string]string{}
	return func(n *store.Entry) bool {
		// The scheduler wants a map, which is filled with only the labels that it will ask for.
		node.Name = n.Name()
		clear(node.Labels)
		for key, value := range n.Labels().All {
			if slices.Contains(keys, key) {
				node.Labels[key] = value
			}
		}
		fits, _ := rule.Match(node) // a term that does not parse fits no node
		return fits
	}
}

func typedTerm(term []observation.Requirement) (typed corev1.NodeSelectorTerm) {
	for _, r := range term {
		requirement := corev1.NodeSelectorRequirement{
			Key: r.Key, Operator: corev1.NodeSelectorOperator(r.Operator), Values: r.Values,
		}
		if r.Field {
			typed.MatchFields = append(typed.MatchFields, requirement)
		} else {
			typed.MatchExpressions = append(typed.MatchExpressions, requirement)
		}
	}
	return typed
}

// TolerationsOf returns the tolerations of a spec in the scheduler's terms.
func TolerationsOf(spec *observation.PodSpec) (typed []corev1.Toleration) {
	for _, t := range spec.Tolerations {
		operator := corev1.TolerationOperator(t.Compare)
		if t.Exists {
			operator = corev1.TolerationOpExists
		}
		effect := corev1.TaintEffect(t.Effect)
		typed = append(typed, corev1.Toleration{Key: t.Key, Operator: operator, Value: t.Value, Effect: effect})
	}
	return typed
}

// Barriers returns the taints of a node that keep a pod off it.
func Barriers(tolerations []corev1.Toleration, node *store.Entry) (taints []string) {
	bar := func(taint corev1.Taint) {
		// The zero logger discards.
		if taint.Effect != corev1.TaintEffectPreferNoSchedule &&
			!schedulinghelper.TolerationsTolerateTaint(klog.Logger{}, tolerations, &taint, true) {
			taints = append(taints, taint.ToString())
		}
	}
	node.Get("spec.taints").ForEach(func(_, taint gjson.Result) bool {
		effect := corev1.TaintEffect(taint.Get("effect").Str)
		bar(corev1.Taint{Key: taint.Get("key").Str, Value: taint.Get("value").Str, Effect: effect})
		return true
	})
	if len(taints) == 0 && node.Get("spec.unschedulable").Bool() {
		bar(corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule})
	}
	return taints
}

// Reserved is what the scheduler sets aside for a pod, by resource and in thousandths.
func Reserved(w *store.Store, pod *store.Entry) map[string]int64 {
	compute := func() map[string]int64 {
		amounts := map[string]int64{}
		options := resourcehelper.PodResourcesOptions{UseStatusResources: true}
		for name, amount := range resourcehelper.PodRequests(typedPod(pod), options) {
			amounts[string(name)] = amount.MilliValue()
		}
		return amounts
	}
	if pod.Condition(observation.ResizePending).True() || pod.Condition(observation.ResizeInProgress).True() {
		return compute()
	}
	// A storm has more specs than the cache holds but few distinct amounts, so the result is cached by both.
	byAmounts := func() map[string]int64 { return w.Requests(hashAmounts(pod.Pod()), compute) }
	return w.Requests(pod.PodSpec().Hash, byAmounts)
}

// hashAmounts covers all that typedPod reads of a pod that is not being resized.
func hashAmounts(pod *observation.Pod) uint64 {
	var hash xxhash.Digest
	hash.Reset()
	add := func(lists ...map[string]string) {
		for _, list := range lists {
			_, _ = hash.Write(binary.LittleEndian.AppendUint64(make([]byte, 0, 8), observation.HashPairs(list)))
		}
	}
	add(pod.Spec.Overhead, pod.Spec.Limits, pod.Spec.Requests)
	for _, c := range pod.Spec.Containers {
		add(c.Limits, c.Requests, pod.InForce(c).Requests)
		_, _ = hash.WriteString(strconv.FormatBool(c.Init) + strconv.FormatBool(c.Sidecar))
	}
	return hash.Sum64()
}

// typedPod holds only what counts towards a pod's requests.
func typedPod(pod *store.Entry) *corev1.Pod {
	spec := pod.PodSpec()
	typed := &corev1.Pod{Spec: corev1.PodSpec{Overhead: quantities(spec.Overhead)}}
	// A limit stands in for a missing request. The pod's own limit does so only where no container has an amount.
	ofPod := quantities(spec.Limits)
	for _, c := range spec.Containers {
		resources := corev1.ResourceRequirements{Requests: quantities(c.Limits, c.Requests)}
		container := corev1.Container{Name: c.Name, Resources: resources}
		maps.DeleteFunc(ofPod, func(name corev1.ResourceName, _ resource.Quantity) bool {
			return cmp.Or(c.Requests[string(name)], c.Limits[string(name)]) != ""
		})
		if c.Sidecar {
			container.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		}
		if c.Init {
			typed.Spec.InitContainers = append(typed.Spec.InitContainers, container)
		} else {
			typed.Spec.Containers = append(typed.Spec.Containers, container)
		}
		inForce := &corev1.ResourceRequirements{Requests: quantities(pod.Pod().InForce(c).Requests)}
		typed.Status.ContainerStatuses = append(typed.Status.ContainerStatuses,
			corev1.ContainerStatus{Name: c.Name, Resources: inForce})
	}
	maps.Copy(ofPod, quantities(spec.Requests))
	typed.Spec.Resources = &corev1.ResourceRequirements{Requests: ofPod}
	if c := pod.Condition(observation.ResizePending); c.True() {
		typed.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodResizePending, Reason: c.Reason}}
	}
	return typed
}

// quantities parses lists of amounts, of which a later one overrides an earlier.
func quantities(lists ...map[string]string) corev1.ResourceList {
	parsed := corev1.ResourceList{}
	for _, list := range lists {
		for name, text := range list {
			if amount, err := resource.ParseQuantity(text); err == nil {
				parsed[corev1.ResourceName(name)] = amount
			}
		}
	}
	return parsed
}
