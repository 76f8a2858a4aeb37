package engine_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// TestWordings plays testdata/messages.txt: what the kubelet, the controllers and the clouds say, in the place where they say it.
// A line is "PLACE | CLASS CAUSE | MESSAGE", with " | WORDS" that the diagnosis must hold beside the quotation.
func TestWordings(t *testing.T) {
	text, err := os.ReadFile("testdata/messages.txt")
	require.NoError(t, err)
	all := map[string]func(*cluster){}
	for line := range strings.Lines(string(text)) {
		cells := strings.Split(strings.TrimSpace(line), " | ")
		if len(cells) < 3 {
			continue
		}
		all[cells[0]+" "+cells[1]+" "+cells[2][max(0, len(cells[2])-50):]] = func(c *cluster) {
			c.expect(cells[1]+" "+c.say(cells[0], cells[2]), cells[3:]...)
		}
	}
	require.NotEmpty(t, all)
	scenarios(t, all)
}

// say puts a message in a place, and returns the root that it should be blamed on.
func (c *cluster) say(place, message string) string {
	switch place {
	case "pull":
		c.deployment("a/web", 1, waiting("ImagePullBackOff", `Back-off pulling image "registry.example.com/web:1"`))
		c.event("Pod", "a/web-0", "Failed", `Failed to pull image "registry.example.com/web:1": `+message, 9)
	case "create":
		c.deployment("a/web", 1, waiting("CreateContainerError", message))
	case "start":
		c.deployment("a/web", 1, strings.Replace(crashing(9, 128, "StartError"), "exitCode:", "message: '"+strings.ReplaceAll(message, "'", "''")+"', exitCode:", 1))
	case "FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox", "FailedPrepareDynamicResources":
		c.deployment("a/web", 1, waiting("ContainerCreating", ""))
		c.event("Pod", "a/web-0", place, message, 9)
	case "FailedScheduling":
		c.deployment("a/web", 1, unschedulable(message))
	case "FailedCreate":
		c.apply("apps/v1/StatefulSet", "a/db", "", "spec: {replicas: 1}, status: {replicas: 0, observedGeneration: 1}")
		c.event("apps/v1/StatefulSet", "a/db", place, "create Pod db-0 in StatefulSet db failed error: "+message, 9)
		return "StatefulSet/a/db"
	case "ProvisioningFailed":
		c.apply("PersistentVolumeClaim", "a/data", "", "spec: {storageClassName: fast}, status: {phase: Pending}")
		c.event("PersistentVolumeClaim", "a/data", place, `failed to provision volume with StorageClass "fast": `+message, 9)
		return "PersistentVolumeClaim/a/data"
	case "SyncLoadBalancerFailed":
		c.apply("Service", "a/web", "", "spec: {type: LoadBalancer}, status: {loadBalancer: {}}")
		c.event("Service", "a/web", place, "Error syncing load balancer: failed to ensure load balancer: "+message, 9)
		return "Service/a/web"
	default:
		c.apply("example.com/v1/Widget", "a/thing", "", failing(place, message))
		return "Widget/a/thing"
	}
	return "Deployment/a/web"
}
