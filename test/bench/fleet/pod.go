package fleet

import (
	"crypto/sha256"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// State is how a pod is doing.
type State int

// The states.
const (
	Ready State = iota
	Unscheduled
	Creating
	Unready
	Crashing
	// BadImage cannot heal by itself, so nothing waits before it is reported.
	BadImage
)

// CrashLog is what a Crashing pod printed.
const CrashLog = "starting\nfatal: dial tcp 192.0.2.7:5432: connect: connection refused\n"

func image(workload int) string {
	return fmt.Sprintf("registry.example.com/shop/service-%d:1.4.2", workload)
}

func digest(n int) string {
	return fmt.Sprintf("registry.example.com/shop@sha256:%x", sha256.Sum256(fmt.Append(nil, n)))
}

var resources = corev1.ResourceRequirements{
	Requests: corev1.ResourceList{"cpu": resource.MustParse("100m"), "memory": resource.MustParse("256Mi")},
	Limits:   corev1.ResourceList{"memory": resource.MustParse("512Mi")},
}

func container(name, image string, port int32, workload, variables int) corev1.Container {
	get := &corev1.HTTPGetAction{Path: "/healthz", Port: intstr.FromInt32(port)}
	probe := &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: get}, PeriodSeconds: 10}
	c := corev1.Container{
		Name: name, Image: image, Args: []string{"--log-format=json", "--config=/etc/shop/config.yaml"},
		Ports:     []corev1.ContainerPort{{Name: name, ContainerPort: port, Protocol: corev1.ProtocolTCP}},
		Resources: resources, LivenessProbe: probe, ReadinessProbe: probe,
		VolumeMounts:    []corev1.VolumeMount{{Name: "scratch", MountPath: "/tmp"}},
		SecurityContext: &corev1.SecurityContext{RunAsNonRoot: new(true), ReadOnlyRootFilesystem: new(true)},
	}
	for v := range variables {
		value := fmt.Sprintf("value-%d-of-service-%d", v, workload)
		c.Env = append(c.Env, corev1.EnvVar{Name: fmt.Sprint("SHOP_SETTING_", v), Value: value})
	}
	return c
}

func template(workload int) corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{
			Labels: workloadMeta("replicaset", workload, "").Labels,
			Annotations: map[string]string{
				"prometheus.io/scrape": "true", "prometheus.io/port": "9090", "checksum/config": digest(workload),
			},
		},
		Spec: corev1.PodSpec{
			RestartPolicy: corev1.RestartPolicyAlways,
			Containers: []corev1.Container{
				container("app", image(workload), 8080, workload, 16),
				container("proxy", "registry.example.com/mesh/proxy:2.1.0", 15000, 0, 6),
			},
			Volumes: volumes(workload),
		},
	}
}

func volumes(workload int) []corev1.Volume {
	own := corev1.LocalObjectReference{Name: fmt.Sprint("shop-", workload)}
	all := []corev1.Volume{
		{Name: "scratch", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}},
		{
			Name:         "config",
			VolumeSource: corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: own}},
		},
	}
	if workload%workloadsPerClaim == 0 {
		claim := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: own.Name}
		all = append(all, corev1.Volume{Name: "data", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: claim}})
	}
	return all
}

// Pod returns pod number i, without the managedFields that a server adds.
func (f Fleet) Pod(i int, state State) *corev1.Pod {
	workload := i / podsPerWorkload
	owner, t := workloadMeta("replicaset", workload, "-"+templateHash), template(workload)
	pod := &corev1.Pod{ObjectMeta: meta("pod", owner.Namespace, podName(i)), Spec: t.Spec}
	pod.GenerateName, pod.Labels, pod.Annotations = owner.Name+"-", t.Labels, t.Annotations
	pod.OwnerReferences = ownedBy("ReplicaSet", owner)
	if state == Unscheduled {
		pod.Status.Phase = corev1.PodPending
		return pod
	}
	pod.Spec.NodeName = fmt.Sprint("node-", i%f.Nodes())
	pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, StartTime: &born, PodIP: address(i)}
	steps := []corev1.PodConditionType{corev1.PodScheduled, corev1.PodReadyToStartContainers, corev1.PodInitialized}
	for _, passed := range steps {
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{
			Type: passed, Status: corev1.ConditionTrue, LastTransitionTime: born,
		})
	}
	for _, ready := range []corev1.PodConditionType{corev1.ContainersReady, corev1.PodReady} {
		condition := corev1.PodCondition{Type: ready, Status: corev1.ConditionTrue, LastTransitionTime: born}
		if state != Ready {
			condition.Status, condition.Reason = corev1.ConditionFalse, "ContainersNotReady"
			condition.LastTransitionTime = metav1.Now()
		}
		pod.Status.Conditions = append(pod.Status.Conditions, condition)
	}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{
		status(pod.Spec.Containers[0], i, state), status(pod.Spec.Containers[1], i, Ready),
	}
	if state == Creating {
		pod.Status.Phase = corev1.PodPending
	}
	return pod
}

func podName(pod int) string {
	return fmt.Sprintf("shop-%d-%s-%05x", pod/podsPerWorkload, templateHash, pod)
}

func address(pod int) string { return fmt.Sprintf("10.%d.%d.%d", pod>>16, pod>>8&255, pod&255) }

// FirstPod is the number of a workload's first pod.
func FirstPod(workload int) int { return workload * podsPerWorkload }

func status(c corev1.Container, pod int, state State) corev1.ContainerStatus {
	s := corev1.ContainerStatus{
		Name: c.Name, Image: c.Image, ImageID: digest(pod / podsPerWorkload), Ready: state == Ready,
		ContainerID: fmt.Sprintf("containerd://%x", sha256.Sum256(fmt.Append(nil, c.Name, pod))),
	}
	switch state {
	case Ready, Unready:
		s.State.Running = &corev1.ContainerStateRunning{StartedAt: born}
	case Unscheduled, Creating:
		s.State.Waiting = &corev1.ContainerStateWaiting{Reason: "ContainerCreating"}
	case Crashing:
		now := time.Now()
		s.RestartCount, s.State.Waiting = 5, &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}
		s.LastTerminationState.Terminated = &corev1.ContainerStateTerminated{
			ExitCode: 1, Reason: "Error",
			StartedAt: metav1.NewTime(now.Add(-3 * time.Second)), FinishedAt: metav1.NewTime(now),
		}
	case BadImage:
		s.State.Waiting = &corev1.ContainerStateWaiting{
			Reason:  "InvalidImageName",
			Message: fmt.Sprintf("couldn't parse image name %q: invalid reference format", c.Image),
		}
	}
	return s
}
