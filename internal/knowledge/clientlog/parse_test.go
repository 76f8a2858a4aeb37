package clientlog_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/knowledge/clientlog"
)

// Each log must give one failure, and none once its cure follows.
var logs = map[string]struct{ log, want, cure string }{
	"Helm 3": {
		log: `+ helm upgrade --install shop ./chart -n web --wait --debug
wait.go:48: [debug] beginning wait for 5 resources with timeout of 5m0s
ready.go:303: [debug] Deployment is not ready: web/cache. 0 out of 1 expected pods are ready
ready.go:303: [debug] Deployment is not ready: web/api. 0 out of 2 expected pods are ready
Error: UPGRADE FAILED: context deadline exceeded`,
		want: `Helm: helm upgrade of release "shop": timed out after 5m0s [Deployment/web/api]`,
		cure: `Release "shop" has been upgraded. Happy Helming!`,
	},
	"Helm 4": {
		log: `$ helm install shop ./chart --wait --timeout 20s
Error: INSTALLATION FAILED: resource Deployment/web/api not ready. status: InProgress, message: Available: 0/1
resource not ready, name: db, kind: StatefulSet, status: InProgress
context deadline exceeded`,
		want: `Helm: helm install of release "shop": timed out after 20s [Deployment/web/api StatefulSet/db]`,
		cure: "STATUS: deployed",
	},
	"a Helm hook": {
		log:  "Error: INSTALLATION FAILED: failed pre-install: 1 error occurred:\n\t* job migrate failed: BackoffLimitExceeded",
		want: "Helm: helm install: failed [Job/migrate]",
		cure: "STATUS: deployed",
	},
	"Pulumi": {
		log: `[2026-03-02T12:00:00.000Z]  +  kubernetes:apps/v1:Deployment api creating
[2026-03-02T12:10:00.000Z]  +  kubernetes:apps/v1:Deployment api **creating failed** error: 2 errors occurred:
[2026-03-02T12:10:00.000Z]   kubernetes:apps/v1:Deployment (api):
[2026-03-02T12:10:00.000Z]     error: 2 errors occurred:
[2026-03-02T12:10:00.000Z]     	* the Kubernetes API server reported that "web/api-1a2b" failed to fully initialize or become live: 'api-1a2b' timed out waiting to be Ready
[2026-03-02T12:10:00.000Z]     	* Minimum number of live Pods was not attained`,
		want: "Pulumi: pulumi up: timed out after 10m0s [Deployment/web/api-1a2b]",
		cure: " ~  kubernetes:apps/v1:Deployment api updated (3s)",
	},
	"Terraform": {
		log: `kubernetes_service_account.ci: Still creating... [30s elapsed]
╷
│ Error: Waiting for default secret of "web/ci" to appear
│ 
│   with kubernetes_service_account.ci,
│   on main.tf line 3, in resource "kubernetes_service_account" "ci":
╵`,
		want: "Terraform: terraform apply of kubernetes_service_account.ci: timed out after 30s [ServiceAccount/web/ci]",
		cure: "kubernetes_service_account.ci: Creation complete after 1s [id=web/ci]",
	},
	"Terraform's Helm": {
		log:  "module.a.helm_release.shop: Still creating... [5m0s elapsed]\n│ Error: context deadline exceeded\n│ \n│   with module.a.helm_release.shop,",
		want: "Terraform: terraform apply of module.a.helm_release.shop: timed out after 5m0s []",
		cure: "Apply complete! Resources: 1 added, 0 changed, 0 destroyed.",
	},
	"kubeadm": {
		log: `[wait-control-plane] Waiting for the kubelet to boot up the control plane. This can take up to 4m0s
[kubelet-check] It seems like the kubelet isn't running or healthy.
error execution phase wait-control-plane: couldn't initialize a Kubernetes cluster`,
		want: "kubeadm: kubeadm: timed out after 4m0s []",
		cure: "Your Kubernetes control-plane has initialized successfully!",
	},
	"kubectl wait": {
		log:  "$ kubectl wait --for=condition=Ready pod -l a=b -n web --timeout=90s\ntimed out waiting for the condition on pods/a\ntimed out waiting for the condition on pods/b",
		want: "kubectl: kubectl wait pod: timed out after 1m30s [Pod/web/a Pod/web/b]",
		cure: "pod/a condition met\npod/b condition met",
	},
	"kubectl rollout status": {
		log:  "Waiting for deployment \"api\" rollout to finish: 0 of 2 updated replicas are available...\nerror: timed out waiting for the condition",
		want: "kubectl: kubectl rollout status: timed out after 0s [Deployment/api]",
		cure: `deployment "api" successfully rolled out`,
	},
	"kubectl apply": {
		log:  "+ kubectl apply -f a.yaml\n" + `error: resource mapping not found for name: "www" namespace: "web" from "a.yaml": no matches for kind "Certificate" in version "cert-manager.io/v1"`,
		want: "kubectl: kubectl apply: failed [Certificate/web/www]",
		cure: "certificate.cert-manager.io/www created",
	},
	"openshift-install": {
		log: `level=info msg=Waiting up to 40m0s for the cluster at https://api.example.com:6443 to initialize...
level=error msg=Cluster operator ingress Degraded is True with IngressDegraded: no workers
level=fatal msg="failed to initialize the cluster: Cluster operator console is not available"`,
		want: "openshift-install: openshift-install: timed out after 40m0s [ClusterOperator/console ClusterOperator/ingress]",
		cure: "INFO Install complete!",
	},
	"Flux": {
		log:  "► annotating Kustomization apps in flux-system namespace\n◎ waiting for Kustomization reconciliation\n✗ context deadline exceeded",
		want: "Flux: flux reconcile: timed out after 0s [Kustomization/flux-system/apps]",
		cure: "✔ applied revision main@sha1:0a1b",
	},
	"argocd": {
		log: "$ argocd app wait shop\napps  Deployment  web  api  Synced  Progressing\n      Service  web  api  Synced  Healthy\n" +
			`FATA[0300] timed out (300s) waiting for app "shop" match desired state`,
		want: "argocd: argocd app wait shop: timed out after 5m0s [Deployment/web/api Application/shop]",
		cure: "Health Status:      Healthy",
	},
}

func summary(f clientlog.Failure) string {
	outcome := "failed"
	if f.TimedOut {
		outcome = "timed out after " + f.Waited.String()
	}
	return fmt.Sprintf("%s: %s: %s %v", f.Tool, f.Operation, outcome, f.Objects)
}

func TestParse(t *testing.T) {
	for name, c := range logs {
		t.Run(name, func(t *testing.T) {
			failures := clientlog.Parse(c.log)
			require.Len(t, failures, 1)
			assert.Equal(t, c.want, summary(failures[0]))
			assert.Len(t, clientlog.Parse(c.log+"\n"+c.log), 1, "a second attempt replaces the first")
			assert.Empty(t, clientlog.Parse(c.log+"\n"+c.cure))

			var digest clientlog.Digest
			for line := range strings.SplitSeq(c.log, "\n") {
				digest.Add(line)
			}
			assert.True(t, digest.Recognised())
		})
	}
}

func TestAnotherSuccessCuresNothing(t *testing.T) {
	assert.Len(t, clientlog.Parse(logs["Helm 3"].log+"\n+ helm install other ./chart\nSTATUS: deployed"), 1)
	assert.Len(t, clientlog.Parse(logs["kubectl rollout status"].log+"\ndeployment.apps/api configured"), 1)
}

func TestLinesLoseTheirDecoration(t *testing.T) {
	failures := clientlog.Parse("We are on EKS 1.29.\n2026-03-02T12:00:00.0000000Z ready.go:1: [debug] Pod is not ready: a/b\n" +
		"2026-03-02T12:05:00.0000000Z \x1b[31mError: UPGRADE FAILED: timed out waiting for the condition\x1b[0m\n")
	require.Len(t, failures, 1)
	f := failures[0]
	assert.Equal(t,
		[]any{"Error: UPGRADE FAILED: timed out waiting for the condition", "Pod is not ready: a/b", time.Date(2026, 3, 2, 12, 5, 0, 0, time.UTC), "v1.29"},
		[]any{f.Line, f.Detail, f.Time, f.ServerVersion})
}

func TestOtherErrorsAreNoFailures(t *testing.T) {
	assert.Empty(t, clientlog.Parse("Error: cannot find module 'x'\nFATAL no database\n+ kubectl get pod a\nError from server (NotFound): pods \"a\" not found\n"+
		"+ kubectl create ns a\nError from server (AlreadyExists): namespaces \"a\" already exists\n"))
}

func FuzzParse(f *testing.F) {
	for _, c := range logs {
		f.Add(c.log)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, failure := range clientlog.Parse(text) {
			require.NotEmpty(t, failure.Tool)
			require.NotContains(t, failure.Line+failure.Detail, "\x1b")
		}
	})
}
