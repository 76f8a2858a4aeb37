package dump

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/knowledge/clientlog"
	"github.com/rootspan/rootspan/internal/model/observation"
)

const fatal = "panic: no database\n"

func TestLogsAreTiedToTheirPods(t *testing.T) {
	const pod, current, previous = "api-7d9c6b5f4d-x2x9q", apiPod + " server", apiPod + " server previous"
	for name, c := range map[string]struct{ path, text, want string }{
		"the manual's layout":  {"logs/shop/" + pod + "/server.previous.log", fatal, previous},
		"must-gather":          {"mg/image/namespaces/shop/pods/" + pod + "/server/server/logs/previous.log", fatal, previous},
		"Troubleshoot":         {"b/cluster-resources/pods/logs/shop/" + pod + "/server-previous.log", fatal, previous},
		"a collector's folder": {"b/app-logs/db-0/postgres.log", fatal, "Pod/shop/db-0 postgres"},
		"cluster-info folder":  {"shop/" + pod + "/logs.txt", "==== START logs for container server of pod shop/" + pod + " ====\n" + fatal, current},
		"cluster-info stream": {
			"dump.txt", "==== START logs for container postgres of pod shop/db-0 ====\n" + fatal + "==== END logs for container postgres of pod shop/db-0 ====\n",
			"Pod/shop/db-0 postgres",
		},
		"a command":        {"a.txt", "$ kubectl -n shop logs db-0 -p\n" + fatal + "$ exit\n", "Pod/shop/db-0 postgres previous"},
		"a selector":       {"a.txt", "`kubectl logs -l app=api`\n```\n" + fatal + "```\nThat is all.\n", current},
		"a file name":      {"logs-db-0-previous.txt", fatal, "Pod/shop/db-0 postgres previous"},
		"a name's ending":  {"x2x9q.log", fatal, current},
		"a caption":        {"a.txt", "And db-0 says:\n\n" + fatal, "Pod/shop/db-0 postgres"},
		"the only suspect": {"output.txt", fatal, current},
		"a sentence":       {"a.md", "This is `kubectl logs db-0 -p` on it:\n\n```\n" + fatal + "```\n", "Pod/shop/db-0 postgres previous"},
	} {
		t.Run(name, func(t *testing.T) {
			r := folder(t, files{"pods.yaml": sample(t, "pods.yaml"), c.path: c.text})
			require.Equal(t, []string{c.want}, r.owners())
			assert.Equal(t, fatal, r.logs[0].Text)
		})
	}
}

func TestALogKeepsItsEnd(t *testing.T) {
	r := folder(t, files{"logs/shop/a/app.log": strings.Repeat(`{"kind":"Pod","metadata":{"name":"in a log"}}`+"\n", 9000) + fatal})
	require.Len(t, r.logs, 1)
	assert.Empty(t, r.states)
	text := r.logs[0].Text
	assert.InDelta(t, observation.MaxLogBytes-50, len(text), 50)
	assert.True(t, strings.HasPrefix(text, `{"kind"`) && strings.HasSuffix(text, fatal))
}

func TestALongClientLogKeepsItsCommandAndItsEnd(t *testing.T) {
	noise := strings.Repeat("compiling one more of very many packages\n", 10_000)
	r := paste(t, noise+"+ helm upgrade shop ./chart -n web --wait\n"+noise+"Error: UPGRADE FAILED: context deadline exceeded\n")
	var text strings.Builder
	for _, log := range r.logs {
		assert.True(t, log.Client)
		assert.LessOrEqual(t, len(log.Text), observation.MaxLogBytes)
		text.WriteString(log.Text)
	}
	assert.Less(t, text.Len(), len(noise))
	failures := clientlog.Parse(text.String())
	require.Len(t, failures, 1)
	assert.Equal(t, "web/shop", failures[0].Namespace+"/"+failures[0].Release)
}

func TestKindExportLogs(t *testing.T) {
	run := func(minute, text string) string { return "2026-03-02T11:" + minute + ":00.1Z stderr F " + text + "\n" }
	failing := func(clock, pod string) string {
		return "Mar 02 " + clock + " node kubelet[1]: E0302 " + clock + `.1 1 pod_workers.go:1] "Error syncing pod, skipping" err="failed to \"StartContainer\" for \"app\" ` +
			`with CrashLoopBackOff: \"back-off 5m0s restarting failed container=app\"" pod="shop/` + pod + `" podUID="0a"` + "\n"
	}
	r := folder(t, files{
		"kind-version.txt":                "kind v0.30.0\n",
		"node/kubernetes-version.txt":     "v1.34.0",
		"node/kubelet.log":                failing("11:10:00", "healed") + failing("11:50:00", "api") + failing("11:59:00", "api"),
		"node/pods/shop_api_0a/app/9.log": run("50", "ninth"), "node/pods/shop_api_0a/app/10.log": run("55", "tenth"),
		"node/containers/api_shop_app-" + strings.Repeat("a", 64) + ".log": run("55", "tenth"),
	})
	require.Len(t, r.states, 1)
	assert.Equal(t, "CrashLoopBackOff", r.states["Pod/shop/api"].Pod.Statuses[0].Waiting)
	texts := map[bool]string{}
	for _, log := range r.logs {
		texts[log.Previous] += log.Text
	}
	assert.Equal(t, map[bool]string{false: "tenth\n", true: "ninth\n"}, texts)
	assert.Equal(t, "v1.34.0", r.end.Coverage.ServerVersion)
	assert.Equal(t, []string{"skipped kind-version.txt"}, r.gaps)
}

func TestALogOfNoPodInABundleIsAGap(t *testing.T) {
	r := folder(t, files{"pods.yaml": sample(t, "pods.yaml"), "b/host/thing/other.log": fatal})
	assert.Empty(t, r.logs)
	assert.Equal(t, []string{"skipped b/host/thing/other.log"}, r.gaps)
}

func TestAContainerThatRunsAClientKeepsItsLog(t *testing.T) {
	const text = "+ kubectl apply -f crds\nError: context deadline exceeded\n"
	r := folder(t, files{"pods.yaml": sample(t, "pods.yaml"), "kubectl_logs.txt": text})
	require.Equal(t, []string{apiPod + " server"}, r.owners())
	assert.Equal(t, text, r.logs[0].Text)
}

func TestExcerptsInAReportAreJoined(t *testing.T) {
	r := paste(t, "It starts:\n```\nINFO connecting\n```\nand then:\n```\n"+fatal+"```\n"+sample(t, "describe.txt"))
	require.Equal(t, []string{apiPod + " server"}, r.owners())
	assert.Equal(t, "INFO connecting\n"+fatal, r.logs[0].Text)
}

func TestALogCopiedOutOfAJSONString(t *testing.T) {
	r := folder(t, files{"pod-logs.txt": `"data": "Exception in thread \"main\" java.lang.Error\n\tat a.B.c\n",`})
	assert.Equal(t, "Exception in thread \"main\" java.lang.Error\n\tat a.B.c\n", r.logs[0].Text)
}
