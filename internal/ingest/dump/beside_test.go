package dump

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const refused = "Error: connect ECONNREFUSED 10.0.0.5:5432\n"

func TestAnErrorBesideTheOneFailingPodIsAssumedToBeItsLog(t *testing.T) {
	list := sample(t, "pods.yaml")
	for _, log := range []string{
		refused,
		"2026/03/02 11:57:40 dial tcp: lookup db on 10.96.0.10:53: no such host\n",
		"chown: /var/lib/grafana/png: Permission denied\nchown: /var/lib/grafana/csv: Permission denied\n",
		"nginx: [emerg] host not found in upstream \"db\" in /etc/nginx/nginx.conf:12\n",
		"Error: API_URL is required\n",
		"CRITICAL: no settings module\n",
		fatal,
	} {
		for _, text := range []string{list + log, list + "\n" + log, log + "\n" + list, log + "\n" + sample(t, "describe.txt")} {
			r := paste(t, text)
			require.Equal(t, []string{apiPod + " server"}, r.owners(), log)
			assert.Equal(t, log, r.logs[0].Text)
			assert.True(t, r.logs[0].Assumed, log)
			require.Len(t, r.gaps, 1, log)
			assert.True(t, strings.HasPrefix(r.gaps[0], "assumed "), r.gaps)
		}
		r := paste(t, "```\n"+list+"```\nIt dies with:\n\n"+log)
		require.Len(t, r.logs, 1, log)
		assert.False(t, r.logs[0].Assumed, log)
		assert.Empty(t, r.gaps, log)
	}
}

func TestTextThatDoesNotFitTheFailureIsNotUsed(t *testing.T) {
	list := sample(t, "pods.yaml")
	other := strings.ReplaceAll(list, "api", "web")
	for name, text := range map[string]string{
		"it was killed":       strings.Replace(list, "exitCode: 1\n", "exitCode: 137\n", 1) + "\n" + refused,
		"it exited cleanly":   strings.Replace(list, "exitCode: 1\n", "exitCode: 0\n", 1) + "\n" + refused,
		"two workloads fail":  list + "---\n" + other + "\n" + refused,
		"about a client":      list + "\nError: cannot read the kubeconfig: permission denied\n",
		"no error":            list + "\nINFO listening\n",
		"an unknown warning":  "ERROR: the update check failed\n" + list,
		"a proxy":             "ERROR: dial tcp 10.1.1.1:3080: connect: connection refused\n" + list,
		"above a description": "ERROR: dial tcp 10.1.1.1:3080: connect: connection refused\n" + sample(t, "describe.txt"),
	} {
		r := paste(t, text)
		assert.Empty(t, r.logs, name)
		require.Len(t, r.gaps, 1, name)
		assert.True(t, strings.HasPrefix(r.gaps[0], "skipped "), name)
	}
}

func TestAnAssumedLogYieldsToAKnownOne(t *testing.T) {
	r := folder(t, files{"a.txt": "$ kubectl logs api-7d9c6b5f4d-x2x9q\n" + fatal, "b.txt": sample(t, "pods.yaml") + "\n" + refused})
	require.Len(t, r.logs, 1)
	assert.Equal(t, fatal, r.logs[0].Text)
}

func TestAClientsOutputIsToldByItsTopic(t *testing.T) {
	for _, text := range []string{
		"CRITICAL: gke-gcloud-auth-plugin was not found or is not executable\n",
		"F0302 11:59:58.101010   41327 cred.go:145] print credential failed with error: failed to retrieve access token\n",
		"Error: failed to authenticate: DeviceCodeCredential: context deadline exceeded\n",
		"error: get-token: authentication error: oauth2: cannot fetch token: 400 Bad Request\n",
		"error: error loading config file \"/etc/rancher/k3s/k3s.yaml\": open /etc/rancher/k3s/k3s.yaml: permission denied\n",
		"FATAL: open /home/me/.kube/cache: permission denied\n",
		"Error: unknown flag: --short; see 'kubectl version --help'\n",
		"E0302 11:59:58.101010   41327 portforward.go:413] an error occurred forwarding 8080 -> 5432: connection refused\n",
		"channel 3: open failed: connect failed: Connection refused\n",
		"bash: yq: command not found\n",
		"/home/me/.bashrc: line 9: /opt/env: No such file or directory\n",
		"ERROR: Job failed: exit code 1\n",
		"Traceback (most recent call last):\n  File \"/usr/bin/aws\", line 19, in <module>\nModuleNotFoundError: No module named 'awscli'\n",
	} {
		for _, output := range []string{sample(t, "pods.yaml"), sample(t, "describe.txt")} {
			for _, input := range []string{text + output, text + "\n" + output, output + "\n" + text} {
				assert.Empty(t, paste(t, input).logs, text)
			}
		}
	}
}

func TestALogKeepsWhatIsItsOwn(t *testing.T) {
	const records = "INFO starting\nINFO loading\nERROR cannot read the kubeconfig: permission denied\n"
	const lone = "Error: cannot read the kubeconfig: permission denied\n"
	list := sample(t, "pods.yaml")
	for text, want := range map[string]string{
		list + records:                                   records,
		list + "The logs:\n" + lone:                      lone,
		refused + "bash: yq: command not found\n" + list: refused,
		records + "CRITICAL: ACTION REQUIRED: gke-gcloud-auth-plugin ...\n" + list: records,
	} {
		r := paste(t, text)
		require.Len(t, r.logs, 1, want)
		assert.Equal(t, want, r.logs[0].Text)
	}
}

func TestNamingAHealthyPeerDoesNotGiveItTheLog(t *testing.T) {
	const api, db = apiPod + " server", "Pod/shop/db-0 postgres"
	list := sample(t, "pods.yaml")
	for caption, want := range map[string]string{
		"Trying to connect to db-0\n":               api,
		"It cannot reach db-0. The logs:\n":         api,
		"server 11:57:31.08 INFO  ==> Using db-0\n": api,
		"The logs of db-0:\n":                       db,
		"api is down, and db-0 says:\n":             db,
		"db-0:\n":                                   db,
	} {
		r := folder(t, files{"pods.yaml": list, "a.txt": caption + fatal})
		assert.Equal(t, []string{want}, r.owners(), caption)
	}
}
