package dump

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/observation"
)

func TestADescribedPod(t *testing.T) {
	r := folder(t, files{"describe.txt": sample(t, "describe.txt")})
	assert.Equal(t, noon, r.end.Time, "its start, and the age of its scheduling")

	pod := r.states[apiPod]
	require.NotNil(t, pod)
	assert.True(t, pod.Partial)
	assert.Equal(t, "ReplicaSet/shop/api-7d9c6b5f4d", pod.Owners[0].String())
	assert.True(t, pod.Pod.Spec.Container("migrate").Init)
	assert.Equal(t, observation.Container{
		Name: "server", Image: "shop/api:1.4", Command: []string{"--password=REDACTED"},
		Env: observation.EnvOf(
			observation.EnvVar{Name: "API_TOKEN", Value: "REDACTED"},
			observation.EnvVar{Name: "DB_PASSWORD", From: observation.EnvSource{Kind: "Secret", Name: "db", Key: "password"}},
		),
		Ports:    []observation.Port{{Number: 8080, Protocol: "TCP"}},
		Mounts:   []observation.Mount{{Volume: "config", Path: "/etc/api", ReadOnly: true}},
		Limits:   map[string]string{"memory": "128Mi"},
		Liveness: &observation.Probe{Protocol: "http", Port: "8080", Path: "/healthz", Delay: 5, Period: 10, Timeout: 1, Failures: 3},
	}, pod.Pod.Spec.Container("server"))
	assert.Equal(t, []observation.Volume{{Name: "config", Kind: "ConfigMap", Source: "api-config"}}, pod.Pod.Spec.Volumes)
	assert.Equal(t, observation.ContainerStatus{
		Name: "server", Restarts: 14, Waiting: "CrashLoopBackOff",
		Last: &observation.Run{Started: noon.Add(-150 * time.Second), Finished: noon.Add(-2 * time.Minute), ExitCode: 137, Reason: "OOMKilled"},
	}, pod.Pod.Statuses[1])

	require.Len(t, r.events, 2)
	backOff := r.events[0]
	assert.Equal(t, []any{apiPod, 250, noon.Add(-58 * time.Minute), noon.Add(-99 * time.Second)},
		[]any{backOff.Object.String(), backOff.Count, backOff.First, backOff.Last})
}

func TestTables(t *testing.T) {
	r := paste(t, sample(t, "tables.txt"))
	assert.Equal(t, []observation.ContainerStatus{{Restarts: 14, Waiting: "CrashLoopBackOff"}}, r.states[apiPod].Pod.Statuses)
	assert.Equal(t, "api-7d9c6b5f4d", r.states[apiPod].Owners[0].Name)
	assert.Equal(t, noon.Add(-48*time.Hour), r.states["Pod/shop/db-0"].Created)
	assert.JSONEq(t, `{"spec":{"storageClassName":"fast"},"status":{"phase":"Pending"}}`, string(r.states["PersistentVolumeClaim/shop/data-db-0"].Body))
	assert.True(t, r.states["Certificate/shop/www"].Condition("Ready").False())
	require.Len(t, r.events, 2)
	assert.ElementsMatch(t, []string{"PersistentVolumeClaim/shop/data-db-0", "Pod/shop/db-0"}, []string{r.events[0].Object.String(), r.events[1].Object.String()})

	grepped := paste(t, "shop   api-7d9c6b5f4d-x2x9q   0/1   CrashLoopBackOff   14 (2m ago)   60m\n")
	assert.Equal(t, r.states[apiPod].Pod.Statuses, grepped.states[apiPod].Pod.Statuses)

	unknown := paste(t, "NAME   COLOUR\nw      red\n"+sample(t, "tables.txt"))
	assert.Equal(t, []string{"skipped stdin:1"}, unknown.gaps)
}

const describedWidget = `Name:         w
Namespace:    shop
Labels:       <none>
Annotations:  <none>
API Version:  example.com/v1
Kind:         Widget
Metadata:
  Creation Timestamp:  2026-03-02T10:00:00Z
  Generation:          3
Spec:
  Issuer Ref:
    Kind:  Issuer
    Name:  letsencrypt
Status:
  Conditions:
    Last Transition Time:  2026-03-02T11:00:00Z
    Status:                True
    Type:                  Synced
    Last Transition Time:  2026-03-02T11:30:00Z
    Message:               cannot create: quota exceeded
    Reason:                Failed
    Status:                False
    Type:                  Ready
  Phase:                   Creating
Events:                    <none>
`

func TestADescribedCustomResource(t *testing.T) {
	for _, text := range []string{describedWidget, eachLine(describedWidget, strings.TrimSpace)} {
		w := paste(t, text).states["Widget/shop/w"]
		require.NotNil(t, w)
		assert.Equal(t, []any{"example.com/v1", int64(3), "Creating"}, []any{w.APIVersion, w.Generation, w.Get("status.phase").Str})
		assert.Equal(t, []observation.Condition{
			{Type: "Synced", Status: "True", Since: noon.Add(-time.Hour)},
			{Type: "Ready", Status: "False", Reason: "Failed", Message: "cannot create: quota exceeded", Since: noon.Add(-30 * time.Minute)},
		}, w.Conditions)
	}
	assert.Equal(t, "letsencrypt", paste(t, describedWidget).states["Widget/shop/w"].Get("spec.issuerRef.name").Str)
}

func TestViewsOfOneObjectMerge(t *testing.T) {
	r := paste(t, `apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  replicas: 1
  template:
    spec:
      containers: [{name: server, image: shop/api}]
$ kubectl get deploy -n shop
NAME   READY   UP-TO-DATE   AVAILABLE   AGE
api    0/3     3            0           60m
$ kubectl get pods
NAME                   READY   STATUS             RESTARTS   AGE
api-7d9c6b5f4d-x2x9q   0/1     Error              13         59m
api-7d9c6b5f4d-zzzzz   0/1     CrashLoopBackOff   12         59m
`+sample(t, "describe.txt")+sample(t, "describe.txt"))

	require.Len(t, r.states, 3)
	deployment := r.states["Deployment/shop/api"]
	assert.Equal(t, "shop/api", deployment.Template.Spec.Container("server").Image)
	assert.EqualValues(t, 3, deployment.Get("spec.replicas").Int(), "the cluster is believed over the manifest")
	assert.EqualValues(t, 14, r.states[apiPod].Pod.Statuses[1].Restarts, "the description is believed over the row")
	assert.Equal(t, "server", r.states["Pod/shop/api-7d9c6b5f4d-zzzzz"].Pod.Statuses[0].Name, "a sibling lends its spec")
	assert.Len(t, r.events, 2)

	full := paste(t, sample(t, "describe.txt")+sample(t, "pods.yaml"))
	assert.False(t, full.states[apiPod].Partial)
	assert.Len(t, full.events, 3)
}

func TestTheLastRowOfAWatchCounts(t *testing.T) {
	r := paste(t, "NAME   READY   STATUS        RESTARTS   AGE\ndb-0   1/1     Terminating   0          9d\n"+
		"db-0   0/1     Init:0/1      0          1s\ndb-0   1/1     Running       0          9s\n")
	pod := r.states["Pod/default/db-0"]
	assert.Zero(t, pod.Deleting)
	assert.Equal(t, []observation.ContainerStatus{{Ready: true, Running: noon.Add(-9 * time.Second)}}, pod.Pod.Statuses)
}

func TestACommandDoesNotOutliveItsOutput(t *testing.T) {
	description := "$ kubectl describe pod api-7d9c6b5f4d-x2x9q -n shop\n" + sample(t, "describe.txt")
	assert.Equal(t, paste(t, description).states, paste(t, description+"\nAny ideas?\nStatus: Open\n").states)
}

func TestAPieceWithNoKindIsOfTheObjectShownLast(t *testing.T) {
	r := paste(t, "apiVersion: a.io/v1\nkind: Widget\nmetadata: {name: w}\nspec: {size: 1}\n\nIts status is\n\n"+
		"status:\n  conditions:\n  - {type: Ready, status: 'False'}\n\nand the events are\n\n  Warning  Failed  3m  widget-operator  no quota\n")
	assert.True(t, r.states["Widget/w"].Condition("Ready").False())
	assert.Equal(t, "Widget/w", r.events[0].Object.String())
}

func TestRowsOfPodsBorrowFromTheirWorkload(t *testing.T) {
	r := paste(t, `NAME           READY   STATUS   RESTARTS   AGE
backup-x2x9q   0/1     Error    0          5m

Name:           backup
Namespace:      default
Backoff Limit:  0
Pods Statuses:  0 Active (0 Ready) / 0 Succeeded / 1 Failed
Pod Template:
  Containers:
   dump:
    Image:  postgres:17
`)
	pod := r.states["Pod/default/backup-x2x9q"]
	assert.Equal(t, "Job/default/backup dump", pod.Owners[0].String()+" "+pod.Pod.Statuses[0].Name)
	assert.Equal(t, "BackoffLimitExceeded", r.states["Job/default/backup"].Condition("Failed").Reason)
}

func TestPiecesOfADescription(t *testing.T) {
	description := sample(t, "describe.txt")
	events := paste(t, description[len(upTo(description, "  Type     Reason")):])
	assert.Equal(t, apiPod, events.events[0].Object.String())

	state := paste(t, "$ kubectl describe po api -n shop | grep -A6 State\n"+
		description[strings.Index(description, "    State:          Waiting"):strings.Index(description, "    Limits")])
	assert.Equal(t, "OOMKilled", state.states["Pod/shop/api"].Pod.Statuses[0].Last.Reason)
}

func TestNoCredentialIsEmitted(t *testing.T) {
	r := folder(t, files{
		"pods.yaml": sample(t, "pods.yaml"), "describe.txt": strings.ReplaceAll(sample(t, "describe.txt"), "x2x9q", "zzzzz"),
		"secret.yaml": "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\nstringData:\n  url: hunter2\n",
		"broken.yaml": "apiVersion: v1\nkind: Secret\nmetadata:\n  name: b\n  uid: u\ndata:\n  url: hunter2: x\n  other: hunter2\n",
		"flat.yaml":   "apiVersion: v1\nkind: Secret\nmetadata:\nname: c\nuid: u\nlabels:\na: b\ndata:\nurl: hunter2\n",
		"secret.txt":  "$ kubectl describe secret d\nName: d\nNamespace: shop\n\nType: Opaque\n\nData\n====\ntoken: hunter2\nMessage: hunter2\n",
		"api.log":     "connecting to postgres://api:hunter2@db/shop\n",
		"client.log":  "+ helm install a ./a --set password=hunter2\nError: INSTALLATION FAILED: boom\n",
	})
	require.Len(t, r.states, 7)
	require.Len(t, r.logs, 2)
	emitted, err := json.Marshal(r.all)
	require.NoError(t, err)
	assert.NotContains(t, string(emitted), "hunter2")
}
