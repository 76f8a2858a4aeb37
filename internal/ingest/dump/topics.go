package dump

import (
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// These recognise a client's output by what it is about, whatever its form. A pod can
// write about the same things, so they are used only for text that would be taken for
// a log just because it stands beside kubectl's output.
var (
	clientTopic = anyOf(
		// Credential plugins, and signing in.
		`auth[- ]plugin|credential[- ]plugin|exec plugin|getting credentials: |execcredential`,
		`client\.authentication\.k8s\.io|kubelogin|oidc-login|get-token|aws-iam-authenticator|pinniped login`,
		`\b(?:az|gcloud auth|aws sso|tsh|oc|doctl auth|vault) (?:kube )?login\b|\baws configure\b|\(gcloud\.`,
		`\bsso (?:session|token)|(?:azurecli|devicecode|interactivebrowser)credential|devicelogin`,
		`open (?:the|a|your) (?:\w+ )?browser|reauthenticat`,
		// The client's settings, version and flags, and discovery.
		`kubeconfig|\.kube[/\\]|\bkuberc\b|k3s\.yaml|rke2\.yaml|kubernetes/admin\.conf`,
		`current[- ]context|context "[^"]*" does not exist|context was not found`,
		`\b(?:kubectl|krew|kubectx|kubens|kubecolor|gcloud|minikube|microk8s)\b(?:[^-./]|\.exe|\.?$)`,
		`client version|version skew|client and server version`,
		`server api group list|resource list for|complete list of server apis`,
		`an error occurred forwarding|lost connection to pod|^forwarding from `,
		// The shell, its tools, ssh and CI.
		`^-?(?:bash|zsh|ksh|sh): (?:[^:]+: command not found|warning: )`,
		`^(?:direnv|mise|asdf|pyenv|nvm|sudo|tput|stty|ssh|mux_client\w+|client_loop|xdg-open)[: ]`,
		`\.(?:bashrc|zshrc|bash_profile|oh-my-zsh)\b|\bcompdef\b|\bcompinit\b|setlocale`,
		`/users/[^/ ]+/(?:library|\.\w)|[a-z]:\\users\\|/opt/homebrew/|^channel \d+: open failed`,
		`^make(?:\[\d+\])?: |^##\[|process completed with exit code|job failed: |script returned exit code`,
		`^exit status \d+$`,
	)
	// pluginCrash marks all of a text as a credential plugin's, since the rest is its stack trace.
	pluginCrash = regex.New(`getting credentials: exec|\bawscli\b|/bin/(?:aws|az)"|` +
		`googlecloudsdk|google-cloud-sdk|azure[/.]cli\b`)
	// eitherTopic matches what a client fails at as often as a pod does.
	eitherTopic = anyOf(
		`:(?:443|6443|8443|16443|3080|3026)\b|(?:localhost|127\.0\.0\.1):80(?:80|01)|127\.0\.0\.53`,
		`\btokens?\b|credentials|\bproxy|/home/`,
	)
	// podTopic matches what only a workload uses: stores, brokers and addresses within the cluster.
	podTopic = anyOf(
		`:(?:5432|3306|1433|1521|6379|11211|27017|9042|9092|5672|4222|9200|2181|2379)\b`,
		`\.svc\b|\b(?:10\.\d+|172\.[23]\d)\.0\.(?:10:53|1:443)\b`,
		`sql|postgres|mongo|redis|kafka|jdbc|database|/var/(?:lib|run)/|\s['"]?/(?:data|app)\b|address already in use`,
	)
	errorTopic = anyOf(
		`err|fail|fatal|critical|panic|exception|emerg|denied|refused|unable|cannot|can't|could ?n[o']t`,
		`invalid|missing|required|time(?:d )?out|no such|no space|no route|not (?:found|permitted|set|known)`,
		`read-only|unreachable|forbidden|unauthorized|exceeded|x509|in use`,
	)
)

// topic is matched against the start of a line, in lower case.
type topic struct{ words *regex.Regexp }

func anyOf(patterns ...string) topic { return topic{regex.New(strings.Join(patterns, "|"))} }

func (t topic) in(line string) bool {
	return t.words.MatchString(strings.ToLower(strings.TrimSpace(line[:min(len(line), 400)])))
}

func (t topic) inAny(lines []string) bool { return slices.ContainsFunc(lines, t.in) }

func ofAClient(line string) bool {
	if m := klogOf(line); m != nil && m[2] == mainProcess || strings.HasPrefix(line, "panic: ") {
		return false
	}
	return isClientNoise(strings.TrimSpace(line)) || clientTopic.in(line)
}

// maxClientLines is the most that a client or a plugin says, a stack trace included.
const maxClientLines = 60

// withoutClientLines takes out what a client or a shell wrote, with the lines
// indented under it. Where such lines are a few of many, they are a pod's own.
func withoutClientLines(text string) string {
	all := slices.Collect(strings.Lines(text))
	if len(all) > maxClientLines {
		return text
	}
	if pluginCrash.MatchString(text) {
		return ""
	}
	var kept []string
	records, dropping := 0, false
	for _, line := range all {
		if dropping = dropping && (line[0] == ' ' || line[0] == '\t') || ofAClient(line); dropping {
			continue
		}
		if kept = append(kept, line); datedLine.MatchString(line) {
			records++
		}
	}
	if records > len(all)-len(kept) {
		return text
	}
	return strings.Join(kept, "")
}

// withoutTrailingNoise takes off what kubectl said before the output that follows a log.
func withoutTrailingNoise(text string) string {
	all := slices.Collect(strings.Lines(text))
	for end := len(all); end > 0; end-- {
		if !isClientNoise(strings.TrimSpace(all[end-1])) {
			return strings.Join(all[:end], "")
		}
	}
	return text
}

// lastRecords returns the end of a log, where it would say why its program stopped.
func lastRecords(text string) []string {
	const count = 3
	isIndented := func(line string) bool { return line[0] == ' ' || line[0] == '\t' }
	all := slices.DeleteFunc(slices.Collect(strings.Lines(text)), isIndented)
	if len(all) == 0 {
		all = slices.Collect(strings.Lines(text))
	}
	return all[max(0, len(all)-count):]
}
