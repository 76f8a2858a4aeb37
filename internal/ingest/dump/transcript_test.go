package dump

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const webPods = `$ kubectl get pods -n shop -o wide
NAME                   READY   STATUS    RESTARTS   AGE   IP         NODE
web-7d9c6b5f4d-x2x9q   1/1     Running   0          1h    10.0.0.1   n1
web-7d9c6b5f4d-zz4bc   0/1     Running   0          1h    10.0.0.2   n1
`

func TestEndpointsAreCountedFromAnyText(t *testing.T) {
	const slices = "$ kubectl get endpointslices -n shop\nNAME        ADDRESSTYPE   PORTS   ENDPOINTS           AGE\nweb-7kv5g   IPv4          80      10.0.0.1,10.0.0.2   1h\n"
	for text, want := range map[string]string{
		strings.Replace(describedWeb, "Session", "Endpoints:  10.0.0.1:80,[fd00::2]:80\nSession", 1):              `{"ready":2,"unready":0}`,
		"$ kubectl get ep -n shop\nNAME   ENDPOINTS                  AGE\nweb    10.0.0.1:80,10.0.0.1:443   1h\n": `{"ready":1,"unready":0}`,
		"$ kubectl get ep -n shop\nNAME   ENDPOINTS   AGE\nweb                1h\n":                               `{"ready":0,"unready":1}`,
		"Name:  web\nNamespace:  shop\nSubsets:\n  Addresses:  <none>\n  NotReadyAddresses:  10.0.0.1,10.0.0.2\n": `{"ready":0,"unready":2}`,
		webPods + slices: `{"ready":1,"unready":1}`,
		"Name:  web-7kv5g\nNamespace:  shop\nAddressType:  IPv4\nEndpoints:\n  - Addresses:  10.0.0.1\n    Conditions:\n      Ready:  false\n": `{"ready":0,"unready":1}`,
	} {
		r := paste(t, text)
		endpoints := r.states["Endpoints/shop/web"]
		if endpoints == nil {
			endpoints = r.states["EndpointSlice/shop/web-7kv5g"]
		}
		require.NotNil(t, endpoints, text)
		assert.JSONEq(t, want, `{"ready":`+endpoints.Get("ready").Raw+`,"unready":`+endpoints.Get("unready").Raw+`}`, text)
	}
	assert.Equal(t, "web", paste(t, webPods+slices).states["EndpointSlice/shop/web-7kv5g"].Labels.Get("kubernetes.io/service-name"))
	assert.Empty(t, paste(t, slices).states["EndpointSlice/shop/web-7kv5g"].Labels, "nothing tells which addresses are ready")
}

func TestADescribedNodeShowsItsLease(t *testing.T) {
	r := paste(t, "Name:  n1\nRoles:  <none>\nLease:\n  HolderIdentity:  n1\n  AcquireTime:  <unset>\n  RenewTime:  Mon, 02 Mar 2026 11:59:00 +0000\n")
	require.Contains(t, r.states, "Lease/kube-node-lease/n1")
	assert.Equal(t, "2026-03-02T11:59:00Z", r.states["Lease/kube-node-lease/n1"].Get("spec.renewTime").Str)
}

func TestRowsOfPodsTakeTheLabelsOfTheirOwnTemplate(t *testing.T) {
	deployment := func(replicaSet string) string {
		return "$ kubectl describe deploy web -n shop\nName:  web\nNamespace:  shop\nPod Template:\n  Labels:  app=web\nNewReplicaSet:  " + replicaSet + " (2/2 replicas created)\n"
	}
	const pod = "Pod/shop/web-7d9c6b5f4d-x2x9q"
	assert.Equal(t, "web", paste(t, webPods+deployment("web-7d9c6b5f4d")).states[pod].Labels.Get("app"))
	assert.Empty(t, paste(t, webPods+deployment("web-55f4d7d9c6")).states[pod].Labels.Get("app"))
}

func TestDescribedDataGivesKeysAndNoCredential(t *testing.T) {
	const configMap = "Name:  conf\nNamespace:  shop\n\nData\n====\ndsn:\n----\npostgres://app:hunter2hunter2@db.shop.svc/x\n\n"
	r := paste(t, configMap+"\nBinaryData\n====\n\nEvents:  <none>\n\nName:  login\nNamespace:  shop\n\nType:  Opaque\n\nData\n====\nca.crt:  9 bytes\ntoken:  hunter2hunter2\n")
	assert.JSONEq(t, `["dsn"]`, r.states["ConfigMap/shop/conf"].Get("keys").Raw)
	assert.JSONEq(t, `["ca.crt","token"]`, r.states["Secret/shop/login"].Get("keys").Raw)
	assert.NotContains(t, r.text(), "hunter2")
	assert.Empty(t, paste(t, configMap).states["ConfigMap/shop/conf"].Get("keys").Array(), "it is cut short")
}

func TestLogsInATranscriptGoToTheirPods(t *testing.T) {
	const ready, unready, line = "Pod/shop/web-7d9c6b5f4d-x2x9q ", "Pod/shop/web-7d9c6b5f4d-zz4bc ", "2026-03-02T11:59:00.5Z listening\n"
	for text, want := range map[string][]string{
		"web-7d9c6b5f4d-x2x9q -c app --previous --tail=5\n" + line: {ready + "app previous"},
		"pod/web-7d9c6b5f4d-x2x9q --tail 5 --timestamps\n" + line:  {ready},
		"deploy/web\n" + line: {unready},
		"deploy/web -c app\nFound 2 pods, using pod/web-7d9c6b5f4d-x2x9q\n" + line:                           {ready + "app"},
		"-l app=web --prefix\n[pod/web-7d9c6b5f4d-x2x9q/a] " + line + "[pod/web-7d9c6b5f4d-zz4bc/b] " + line: {ready + "a", unready + "b"},
	} {
		r := paste(t, webPods+"$ kubectl -n shop logs "+text)
		require.Equal(t, want, r.owners(), text)
		assert.Equal(t, line, r.logs[0].Text, text)
	}
}

func TestALogIsEmptyOnlyWhereItWouldHaveBeenShown(t *testing.T) {
	const logs = "$ kubectl logs -n shop web-7d9c6b5f4d-x2x9q"
	assert.Len(t, paste(t, logs+"\n"+webPods).logs, 1)
	assert.Empty(t, paste(t, logs+" > web.log\n"+webPods).logs)
}

func TestARowOfJobsBelongsToTheCronJobShown(t *testing.T) {
	r := paste(t, "NAME   COMPLETIONS   DURATION   AGE\nsweep-29979740   1/1   5s   1m\nbuild-20260302   1/1   5s   1m\n\n"+
		"NAME   SCHEDULE   SUSPEND   AGE\nsweep   @daily   False   1d\n")
	assert.Len(t, r.states["Job/default/sweep-29979740"].Owners, 1)
	assert.Empty(t, r.states["Job/default/build-20260302"].Owners)
}

func TestAServicesEndpointsNameThePortsOfItsPods(t *testing.T) {
	r := paste(t, strings.Replace(describedWeb, "TargetPort:  80/TCP", "TargetPort:  http/TCP\nEndpoints:  10.0.0.1:8080", 1)+
		"\nName:  web-0\nNamespace:  shop\nIP:  10.0.0.1\nContainers:\n  app:\n    Image:  web\n    Ports:  9090/TCP, 8080/TCP\n")
	ports := r.states["Pod/shop/web-0"].Pod.Spec.Containers[0].Ports
	require.Len(t, ports, 2)
	assert.Equal(t, []string{"", "http"}, []string{ports[0].Name, ports[1].Name})
}
