package engine_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// In each case the bad image came 3 hours ago, a good one 2 hours ago, and the bad one again 10 minutes ago.
func TestAReusedRevisionIsDatedByItsReturn(t *testing.T) {
	wrote := func(manager, age string) string {
		return fmt.Sprintf("managedFields: [{manager: %s, operation: Update, time: @%s}]", manager, age)
	}
	const controller = "kube-controller-manager"
	for name, s := range map[string]struct {
		deployment, bad, good, podAge, progress, who string
	}{
		"set image":    {deployment: wrote("kubectl-set", "10m"), bad: wrote(controller, "10m"), who: "kubectl-set"},
		"rollout undo": {deployment: wrote("kubectl", "10m"), bad: wrote(controller, "598s"), who: "kubectl"},
		"scaled since": {deployment: wrote("helm", "10m"), bad: wrote(controller, "1m"), who: "helm"},
		"scaled since by the same writer": {
			deployment: wrote("helm", "1m"), bad: wrote(controller, "1m"), good: wrote(controller, "10m"), who: "a rollout"},
		"only a new pod":                       {progress: "ReplicaSetUpdated", podAge: "10m", who: "a rollout"},
		"a pod that may have replaced another": {progress: "NewReplicaSetAvailable", podAge: "10m"},
		"a pod that it never lost":             {progress: "ReplicaSetUpdated", podAge: "3h"},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, epoch)
			returned := c.now.Add(-10 * time.Minute)
			spec := func(image string) string { return "containers: [{name: app, image: 'api:" + image + "'}]" }
			const owner = "ownerReferences: [{apiVersion: apps/v1, kind: %s, name: %s, controller: true}], creationTimestamp: @%s, "
			revision := func(image, age, managers string, number, replicas int) {
				c.apply("apps/v1/ReplicaSet", "shop/api-"+image,
					fmt.Sprintf(owner+"annotations: {deployment.kubernetes.io/revision: '%d'}, %s", "Deployment", "api", age, number, managers),
					fmt.Sprintf("spec: {replicas: %d, template: {spec: {%s}}}", replicas, spec(image)))
			}
			c.apply("apps/v1/Deployment", "shop/api", s.deployment, "spec: {replicas: 1, template: {spec: {"+spec("bad")+"}}}, "+
				"status: {replicas: 1, conditions: [{type: Progressing, status: 'True', reason: '"+s.progress+"'}]}")
			revision("bad", "3h", s.bad, 3, 1)
			revision("good", "2h", s.good, 2, 0)
			if s.podAge == "" {
				s.podAge = "598s"
			}
			c.apply("Pod", "shop/api-bad-0", fmt.Sprintf(owner, "ReplicaSet", "api-bad", s.podAge), "spec: {nodeName: n0, "+spec("bad")+"}, "+
				`status: {phase: Pending, conditions: [{type: Ready, status: "False", lastTransitionTime: @9m}],
				containerStatuses: [{name: app, state: {waiting: {reason: ErrImagePull, message: manifest unknown}}}]}`)
			d := c.first()
			if s.who == "" {
				assert.Nil(t, d.Trigger)
				assert.NotContains(t, fmt.Sprint(told(d.Changes)), "rolled out")
				return
			}
			require.NotNil(t, d.Trigger)
			assert.WithinDuration(t, returned, d.Trigger.Time, 0)
			assert.Contains(t, d.Trigger.Text, s.who+" changed the image from api:good to api:bad")
			require.Len(t, d.Changes, 1, told(d.Changes))
			assert.WithinDuration(t, returned, d.Changes[0].Time, 0)
			assert.Contains(t, d.Changes[0].Text, "rolled out")
		})
	}
}
