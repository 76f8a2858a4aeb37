package engine_test

import (
	"fmt"
	"testing"
)

const probed = `ports: [{containerPort: 8080}], livenessProbe: {httpGet: {port: 8080, path: /live}}`

func killed(code int, started string) string {
	return notReady("@2s", fmt.Sprintf(`restartCount: 6, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: %d, reason: Error, startedAt: %s, finishedAt: @2s}}`, code, started))
}

func TestPodsThatDoNotStart(t *testing.T) {
	scenarios(t, map[string]func(*cluster){
		"a private image": func(c *cluster) {
			c.deployment("a/web", 2, waiting("ImagePullBackOff", "Back-off pulling image"))
			c.event("Pod", "a/web-0", "Failed", `Failed to pull image "registry.example.com/web:1": failed to authorize: 401 Unauthorized`, 4)
			c.expect("stuck image_auth Deployment/a/web", "no imagePullSecrets")
		},
		"no volume is large enough": func(c *cluster) {
			c.apply("storage.k8s.io/v1/StorageClass", "local", "", "provisioner: kubernetes.io/no-provisioner")
			c.apply("PersistentVolume", "disk-1", "", "spec: {storageClassName: local, capacity: {storage: 5Gi}, accessModes: [ReadWriteOnce]}, status: {phase: Available}")
			c.apply("PersistentVolumeClaim", "a/data", "", "spec: {storageClassName: local, accessModes: [ReadWriteOnce], resources: {requests: {storage: 8Gi}}}, status: {phase: Pending}")
			c.workload("StatefulSet", "a/db", 1, unschedulable("0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims."), options{spec: "volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]"})
			c.expect("stuck volume_unbound PersistentVolumeClaim/a/data", "holds 5Gi where 8Gi is asked", "+StatefulSet/a/db")
		},
	})
}

func TestStuckObjects(t *testing.T) {
	scenarios(t, map[string]func(*cluster){
		"the scheduler has stopped": func(c *cluster) {
			c.apply("coordination.k8s.io/v1/Lease", "kube-system/kube-scheduler", "", "spec: {holderIdentity: cp-1, renewTime: @3h}")
			c.workload("Deployment", "a/web", 1, "phase: Pending, message: PodScheduled is absent", options{})
			c.expect("stuck no_controller Lease/kube-system/kube-scheduler", "+Deployment/a/web")
		},
	})
}
