package callee

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/rootspan/rootspan/internal/engine/internal/patch"
	"github.com/rootspan/rootspan/internal/engine/internal/store"
	"github.com/rootspan/rootspan/internal/engine/internal/wiring"
	"github.com/rootspan/rootspan/internal/model/address"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/model/redact"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// readdress returns the command that puts another address into a setting,
// or nil where the setting is not known well enough.
func readdress(holder *store.Entry, setting wiring.Call, meant address.Call) []string {
	if setting.Key == "" || holder.Template() == nil || holder.IsBatch() {
		return nil
	}
	if setting.Source != nil {
		return readdressInConfigMap(holder, setting, meant)
	}
	old := regex.New(`(^|[/@=,; ])` + regexp.QuoteMeta(setting.String()) + `($|[/?,; ])`)
	var assignments []string
	for env := range holder.Template().Spec.Container(setting.Container).Env.All {
		switch {
		case env.Name == setting.Key && old.MatchString(env.Value) && !strings.Contains(env.Value, redact.Mask):
			value := old.ReplaceAllString(env.Value, "${1}"+meant.String()+"${2}")
			assignments = append(assignments, env.Name+"="+value)
		case env.Name == setting.Key && env.Value == setting.Host && meant.Host != setting.Host:
			assignments = append(assignments, env.Name+"="+meant.Host)
		case address.IsPortOf(env.Name, setting.Key) && env.Value == setting.Port && meant.Port != setting.Port:
			assignments = append(assignments, env.Name+"="+meant.Port)
		}
	}
	if len(assignments) == 0 {
		return nil
	}
	resource := phrase.Resource(holder.Ref()) + "/" + holder.Name()
	set := append([]string{"set", "env", resource, "-c", setting.Container}, assignments...)
	return patch.Replacing(holder, phrase.Kubectl(holder.Namespace, set...))
}

// readdressInConfigMap edits the text in place, since the rest of a ConfigMap's values is not kept.
// Its readers have to start again.
func readdressInConfigMap(holder *store.Entry, setting wiring.Call, meant address.Call) []string {
	from, to := setting.String(), meant.String()
	if setting.HostAlone && meant.Port == setting.Port {
		edit := phrase.Patch(setting.Source.Ref(), phrase.Nest("data", map[string]any{setting.Key: meant.Host}))
		return phrase.Chain(edit, patch.Restart(holder))
	}
	if setting.Apart || setting.Port == "" {
		// A port alone, or a host of one word, may stand in the text for other things too.
		if from, to = setting.Host, meant.Host; meant.Port != setting.Port || !strings.Contains(from, ".") {
			return nil
		}
	}
	replace := `s/\([^a-z0-9.-]\)` + strings.ReplaceAll(from, ".", `\.`) + `\([^a-z0-9.-]\)/\1` + to + `\2/g`
	get := phrase.KubectlOn(setting.Source.Ref(), "get", "-o", "json")
	edit := phrase.Pipe(get, []string{"sed", replace}, []string{"kubectl", "replace", "-f", "-"})
	return phrase.Chain(edit, patch.Restart(holder))
}

// expose returns the command that gives a Deployment a Service on a port.
// It returns nil unless the Deployment is known to have that port.
func expose(workload *store.Entry, port string) []string {
	_, err := strconv.Atoi(port)
	if err != nil || !workload.Is("Deployment") || !wiring.KnowsPort(workload.Template().Spec, port) {
		return nil
	}
	return phrase.KubectlOn(workload.Ref(), "expose", "--port="+port)
}
