package pipeline

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/test/controlplane"
	"github.com/rootspan/rootspan/test/process"
)

// long is a timeout that no passing test reaches.
const long = "--timeout=4m"

const restarts = 2

var lacksModule = controlplane.Script{ExitCode: 1, MaxRestarts: restarts, LastWords: "ModuleNotFoundError: No module named 'yaml'\n"}

func TestWaitSucceedsOnceTheRolloutIsDone(t *testing.T) {
	t.Parallel()
	deploy(t, "rollout", "1", controlplane.Script{})
	start(t, "wait", "-n", "rollout", "deploy/app", long, "--stable-for=0").exits(0)

	// The old pod still serves, so the Deployment is Available throughout.
	image := deploy(t, "rollout", "2", controlplane.Script{Unready: true})
	waiting := start(t, "wait", "-n", "rollout", "deploy/app", long)
	waiting.says("waiting for Deployment rollout/app")
	start(t, "wait", "-n", "rollout", "deploy/app", "--timeout=0").exits(1)
	node.Play(image, controlplane.Script{})
	assert.Contains(t, waiting.exits(0).stderr.String(), "Ready after")
	assert.Empty(t, waiting.stdout.String())
}

func TestWaitFailsEarlyOnAFaultThatCannotHeal(t *testing.T) {
	t.Parallel()
	deploy(t, "early", "1", lacksModule)
	failed := start(t, "wait", "-n", "early", "deployments.apps/app", long, "-o", "json").exits(1)
	assert.Contains(t, failed.stderr.String(), "Gave up after")
	d := failed.only()
	assert.Equal(t, "Deployment/early/app", d.Root.String())
	assert.Equal(t, diagnosis.BadCommand, d.Cause.Base())
	assert.Contains(t, d.Title, "yaml")

	// The broken pod stays until the fixed one is ready, and must not fail the wait for its fix.
	image := deploy(t, "early", "2", controlplane.Script{Unready: true})
	assert.Contains(t, start(t, "wait", "-n", "early", "deploy/app", "--timeout=6s").exits(1).stderr.String(), "Timed out")
	node.Play(image, controlplane.Script{})
	start(t, "wait", "-n", "early", "deploy/app", long, "--stable-for=0").exits(0)
}

func awaitBackOff(t *testing.T, namespace string) {
	t.Helper()
	controlplane.Eventually(t, func() error {
		pods, err := cluster.Core.Pods(namespace).List(t.Context(), metav1.ListOptions{})
		if err != nil {
			return err
		}
		for _, pod := range pods.Items {
			for _, s := range pod.Status.ContainerStatuses {
				if s.RestartCount == restarts && s.State.Waiting != nil {
					return nil
				}
			}
		}
		return fmt.Errorf("no pod in %s backs off yet", namespace)
	})
}

func TestWaitTimesOutWithTheCauseInAnotherNamespace(t *testing.T) {
	t.Parallel()
	deploy(t, "data", "1", lacksModule)
	cluster.Apply(t, `{apiVersion: v1, kind: Service, metadata: {namespace: data, name: db}, spec: {selector: {app: app}, ports: [{port: 5432}]}}`)
	deploy(t, "shop", "1", controlplane.Script{ExitCode: 1, MaxRestarts: restarts, LastWords: "fatal: dial tcp db.data.svc.cluster.local:5432: connect: connection refused\n"})
	awaitBackOff(t, "data")
	awaitBackOff(t, "shop")

	// A refused connection may heal, so this one runs to its timeout.
	failed := start(t, "wait", "-n", "shop", "deploy/app", "--timeout=5s", "-o", "json").exits(1)
	assert.Contains(t, failed.stderr.String(), "Timed out after")
	assert.Equal(t, "Deployment/data/app", failed.only().Root.String())

	d := start(t, "diagnose", "-n", "shop", "deploy/app", "--for=0", "-o", "json").exits(1).only()
	assert.Equal(t, "Deployment/data/app", d.Root.String())
	assert.Equal(t, diagnosis.BadCommand, d.Cause.Base())
	start(t, "diagnose", "node/node-1", "--for=0").exits(0)
}

func TestWaitTimesOutOnWhatIsStillWithinItsUsualTime(t *testing.T) {
	t.Parallel()
	cluster.Apply(t, `{apiVersion: v1, kind: Pod, metadata: {namespace: %s, name: big},
		spec: {containers: [{name: main, image: big, resources: {requests: {cpu: 64}}}]}}`, cluster.Namespace(t, "roomless"))
	controlplane.Eventually(t, func() error {
		if d := start(t, "wait", "-n", "roomless", "pod/big", "--timeout=2s", "-o", "json").exits(1).only(); d.Cause.Base() != diagnosis.InsufficientResources || !d.Pages() {
			return fmt.Errorf("%s, %s", d.Severity, d.Title)
		}
		return nil
	})
	absent := start(t, "wait", "-n", "roomless", "deploy/typo", "--timeout=0", "-o", "json").exits(1).only()
	assert.Equal(t, "typo is not ready: it does not exist", absent.Title)
	assert.Contains(t, start(t, "wait", "-n", "roomless", "-l", "app=typo", "--timeout=0").exits(1).stdout.String(), "nothing in it to wait for")
}

func TestWaitForManifestsThatAreNotAppliedYet(t *testing.T) {
	t.Parallel()
	app, _ := deployment(t, "files", "1", controlplane.Script{})
	const (
		role   = "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: files}\n"
		secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: key}\n"
		bucket = "apiVersion: files.example.com/v1\nkind: Bucket\nmetadata: {name: photos, namespace: files}\n"
	)
	waiting := start(t, "wait", "-n", "files", "-f", write(t, role+"---\n"+secret+"---\n"+bucket+"---"+app), long, "--stable-for=0")
	waiting.says("waiting for ClusterRole files: it does not exist")
	cluster.Define(t, "files.example.com", "Bucket")
	cluster.Apply(t, role)
	cluster.Apply(t, "%s", app)
	report(t, cluster.Apply(t, bucket), `{"conditions": [{"type": "Ready", "status": "True"}]}`)
	said := waiting.exits(0).stderr.String()
	assert.Contains(t, said, "Not waiting for Secret files/key")
	assert.Contains(t, said, "3 objects")
	start(t, "wait", "-n", "files", "-l", "tier=web", long, "--stable-for=0").exits(0)
}

func TestWaitReadsAKindByItsRule(t *testing.T) {
	t.Parallel()
	rules := write(t, `
version: 1
kinds:
  - {id: ledger, group: taught.example.com, kind: Ledger, team: payments, cause: corrupt_data, permanent: true,
     healthy: status.stage == spec.goal, failed: status.stage == 'Torn', examples: [{state: failed, object: {status: {stage: Torn}}}]}`)
	cluster.Define(t, "taught.example.com", "Ledger")
	ledger := cluster.Apply(t, `{apiVersion: taught.example.com/v1, kind: Ledger, metadata: {namespace: %s, name: eur}, spec: {goal: Sealed}}`, cluster.Namespace(t, "taught"))

	waiting := start(t, "wait", "-n", "taught", "ledger/eur", "--rules", rules, long, "-o", "json")
	waiting.says("waiting for Ledger taught/eur")
	report(t, ledger, `{"stage": "Torn"}`)
	d := waiting.exits(1).only()
	assert.Contains(t, waiting.stderr.String(), "Gave up after")
	assert.Equal(t, []string{"corrupt_data", "ledger", "payments"}, []string{string(d.Cause), d.Rule, d.Team})

	report(t, ledger, `{"stage": "Sealed"}`)
	start(t, "wait", "-n", "taught", "ledger/eur", "--rules", rules, long, "--stable-for=0").exits(0)
}

func TestWaitWithAccessToOneNamespace(t *testing.T) {
	t.Parallel()
	deploy(t, "tenant", "1", controlplane.Script{})
	for _, what := range []string{"deploy/app", "--selector=tier=web"} {
		assert.Contains(t, start(t, "wait", "-n", "tenant", what, "--as=tenant", long).exits(2).stderr.String(), "grant list and watch")
	}
	cluster.Apply(t, `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {namespace: tenant, name: view},
		roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}, subjects: [{kind: User, name: tenant}]}`)
	start(t, "wait", "-n", "tenant", long).exits(0) // by which time the role holds
	controlplane.Eventually(t, func() error {
		return start(t, "wait", "-n", "tenant", "--as=tenant", long, "--stable-for=0").command.Wait()
	})
}

func TestWaitRefusesWhatCannotWork(t *testing.T) {
	t.Parallel()
	assert.Contains(t, start(t, "wait", "deploymnt/app").exits(2).stderr.String(), "the closest is deployment")
	nowhere := fmt.Sprintf("https://127.0.0.1:%d", process.FreePort())
	assert.Contains(t, start(t, "wait", "deploy/app", "--server", nowhere).exits(2).stderr.String(), "cannot be read")
}

func TestCompletionAsksTheCluster(t *testing.T) {
	t.Parallel()
	deploy(t, "tabbed", "1", controlplane.Script{})
	for want, words := range map[string][]string{
		"tabbed":            {"diagnose", "-n", "tab"},
		"test":              {"wait", "--context", ""},
		"deployments.apps/": {"wait", "deploym"},
		"deploy/app":        {"diagnose", "-n", "tabbed", "deploy/"},
		"pods,nodes":        {"watch", "--kinds", "pods,nodes"},
	} {
		// Completion gives up on a busy server within seconds.
		controlplane.Eventually(t, func() error {
			if got := start(t, append([]string{"__complete"}, words...)...).exits(0).stdout.String(); !strings.HasPrefix(got, want+"\n:") {
				return fmt.Errorf("%v gives %q", words, got)
			}
			return nil
		})
	}
}
