package fleet

import (
	"fmt"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// What a cluster gathers over the years, besides Services and old ReplicaSets.
const (
	workloadsPerClaim    = 5
	workloadsPerCronJob  = 10
	workloadsPerLeftover = 20
	jobsPerCronJob       = 3
	podsPerEvent         = 5
)

// Claims is the number of PersistentVolumeClaims, and of PersistentVolumes.
func (f Fleet) Claims() int { return (f.Workloads() + workloadsPerClaim - 1) / workloadsPerClaim }

// CronJobs is the number of CronJobs.
func (f Fleet) CronJobs() int { return f.Workloads() / workloadsPerCronJob }

// Jobs is the number of finished Jobs, and of their pods.
func (f Fleet) Jobs() int { return f.CronJobs() * jobsPerCronJob }

// Leftovers is the number of workloads that were removed, and left their Service and ConfigMap behind.
func (f Fleet) Leftovers() int { return f.Workloads() / workloadsPerLeftover }

// Events is the number of events of the last hour.
func (f Fleet) Events() int { return f.Pods / podsPerEvent }

// ConfigMap returns the settings of workload number i, which name another's Service.
func ConfigMap(i int) *corev1.ConfigMap {
	var settings strings.Builder
	other := workloadMeta("service", i/2, "")
	fmt.Fprintf(&settings, "upstream: http://%s.%s.svc:80\nfeatures:\n", other.Name, other.Namespace)
	for n := range 20 {
		fmt.Fprintf(&settings, "  flag_%d: {enabled: %t, share: %d}\n", n, (i+n)%3 == 0, (i*n)%100)
	}
	return &corev1.ConfigMap{
		ObjectMeta: workloadMeta("configmap", i, ""),
		Data:       map[string]string{"config.yaml": settings.String(), "LOG_LEVEL": "info", "REGION": "eu-west-1"},
	}
}

var diskSize = corev1.ResourceList{"storage": resource.MustParse("20Gi")}

// Claim returns claim number i, which is bound.
func Claim(i int) *corev1.PersistentVolumeClaim {
	c := &corev1.PersistentVolumeClaim{ObjectMeta: workloadMeta("claim", i*workloadsPerClaim, "")}
	modes := []corev1.PersistentVolumeAccessMode{corev1.ReadWriteMany}
	c.Finalizers = []string{"kubernetes.io/pvc-protection"}
	c.Annotations = map[string]string{
		"pv.kubernetes.io/bind-completed": "yes", "volume.kubernetes.io/storage-provisioner": "files.csi.example.com",
	}
	c.Spec = corev1.PersistentVolumeClaimSpec{
		AccessModes: modes, StorageClassName: new("files"), VolumeName: "pvc-" + string(c.UID),
		Resources: corev1.VolumeResourceRequirements{Requests: diskSize},
	}
	c.Status = corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimBound, AccessModes: modes, Capacity: diskSize}
	return c
}

// Volume returns the PersistentVolume of claim number i.
func Volume(i int) *corev1.PersistentVolume {
	claim := Claim(i)
	v := &corev1.PersistentVolume{ObjectMeta: meta("volume", "", claim.Spec.VolumeName)}
	v.Finalizers, v.Status.Phase = []string{"kubernetes.io/pv-protection"}, corev1.VolumeBound
	v.Spec = corev1.PersistentVolumeSpec{
		AccessModes: claim.Spec.AccessModes, Capacity: diskSize, StorageClassName: "files",
		ClaimRef: &corev1.ObjectReference{
			Kind: "PersistentVolumeClaim", Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID,
		},
	}
	v.Spec.CSI = &corev1.CSIPersistentVolumeSource{Driver: "files.csi.example.com", VolumeHandle: string(v.UID)}
	return v
}

// ranAt is when a CronJob last ran, or that many days before.
func ranAt(age int) metav1.Time { return metav1.NewTime(born.Add(47*time.Hour).AddDate(0, 0, -age)) }

// CronJob returns number i of the CronJobs, which run daily.
func CronJob(i int) *batchv1.CronJob {
	workload, last := i*workloadsPerCronJob, ranAt(0)
	c := &batchv1.CronJob{ObjectMeta: workloadMeta("cronjob", workload, "-report")}
	c.CreationTimestamp = ranAt(jobsPerCronJob)
	c.Labels["app.kubernetes.io/name"] = c.Name
	c.Spec.Schedule = fmt.Sprintf("%d %d * * *", last.UTC().Minute(), last.UTC().Hour())
	c.Spec.JobTemplate.Spec.Template = corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: c.Labels},
		Spec: corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{
			Name: "report", Image: image(workload), Args: []string{"report", "--daily"}, Resources: resources,
			Env: container("", "", 0, workload, 8).Env,
		}}},
	}
	c.Status = batchv1.CronJobStatus{LastScheduleTime: &last, LastSuccessfulTime: &last}
	return c
}

// Job returns number i of the Jobs, which have all succeeded.
func Job(i int) *batchv1.Job {
	owner, ran := CronJob(i/jobsPerCronJob), ranAt(i%jobsPerCronJob)
	name := fmt.Sprint(owner.Name, "-", ran.Unix()/60)
	j := &batchv1.Job{ObjectMeta: meta("job", owner.Namespace, name), Spec: owner.Spec.JobTemplate.Spec}
	j.CreationTimestamp, j.Labels, j.OwnerReferences = ran, owner.Labels, ownedBy("CronJob", owner.ObjectMeta)
	j.OwnerReferences[0].APIVersion = "batch/v1"
	j.Labels[batchv1.JobNameLabel], j.Labels[batchv1.ControllerUidLabel] = j.Name, string(j.UID)
	j.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{batchv1.ControllerUidLabel: string(j.UID)}}
	complete := batchv1.JobCondition{
		Type: batchv1.JobComplete, Status: corev1.ConditionTrue, Reason: "CompletionsReached", LastTransitionTime: ran,
	}
	j.Status = batchv1.JobStatus{
		Succeeded: 1, StartTime: &ran, CompletionTime: &ran, Conditions: []batchv1.JobCondition{complete},
	}
	return j
}

// JobPod returns the pod of Job number i.
func (f Fleet) JobPod(i int) *corev1.Pod {
	job := Job(i)
	ran := job.CreationTimestamp
	pod := &corev1.Pod{ObjectMeta: meta("pod", job.Namespace, job.Name+"-x7k2p"), Spec: job.Spec.Template.Spec}
	pod.CreationTimestamp, pod.GenerateName, pod.Labels = ran, job.Name+"-", job.Labels
	pod.OwnerReferences = ownedBy("Job", job.ObjectMeta)
	pod.OwnerReferences[0].APIVersion = "batch/v1"
	pod.Spec.NodeName = fmt.Sprint("node-", i%f.Nodes())
	ended := &corev1.ContainerStateTerminated{Reason: "Completed", StartedAt: ran, FinishedAt: ran}
	pod.Status = corev1.PodStatus{
		Phase: corev1.PodSucceeded, StartTime: &ran,
		Conditions: []corev1.PodCondition{
			{Type: corev1.PodReady, Status: corev1.ConditionFalse, Reason: "PodCompleted", LastTransitionTime: ran},
		},
		ContainerStatuses: []corev1.ContainerStatus{{Name: "report", State: corev1.ContainerState{Terminated: ended}}},
	}
	return pod
}

// Event returns event number i. Each five are those of one pod's start, with one missed probe.
func (f Fleet) Event(i int) *corev1.Event {
	steps := []struct{ kind, reason, message string }{
		{corev1.EventTypeNormal, "Scheduled", "Successfully assigned the pod to a node"},
		{corev1.EventTypeNormal, "Pulled", fmt.Sprintf("Container image %q already present on machine", image(i))},
		{corev1.EventTypeNormal, "Created", "Created container: app"},
		{corev1.EventTypeNormal, "Started", "Started container app"},
		{corev1.EventTypeWarning, "Unhealthy", "Readiness probe failed: HTTP probe failed with statuscode: 503"},
	}
	step, pod, at := steps[i%len(steps)], f.Pod(i/len(steps)*len(steps)*podsPerEvent, Ready), ranAt(0)
	return &corev1.Event{
		ObjectMeta: meta("event", pod.Namespace, fmt.Sprintf("%s.%016x", pod.Name, i)),
		InvolvedObject: corev1.ObjectReference{
			APIVersion: "v1", Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID,
			FieldPath: "spec.containers{app}",
		},
		Type: step.kind, Reason: step.reason, Message: step.message, Source: corev1.EventSource{Component: "kubelet"},
		FirstTimestamp: at, LastTimestamp: at, Count: 1,
	}
}
