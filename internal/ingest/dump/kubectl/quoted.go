package kubectl

import (
	"cmp"
	"strings"

	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/regex"
)

// podMessages are the starts of the messages that tell an event of a pod without its other columns.
var podMessages = []struct{ reason, start string }{
	{"FailedScheduling", `0/\d+ nodes are available|pod has unbound (?:immediate )?PersistentVolumeClaims|` +
		`no nodes available to schedule`},
	{"FailedCreatePodSandBox", `Failed (?:to )?create pod sandbox`},
	{"FailedMount", `MountVolume\.\w+ failed|Unable to (?:attach or )?mount volumes`},
	{"FailedAttachVolume", `AttachVolume\.Attach failed|Multi-Attach error`},
	{"Failed", `Failed to pull image`},
	{"BackOff", `[Bb]ack-off (?:pulling image|(?:\w+ )?restarting failed container)`},
	{"Unhealthy", `(?:Liveness|Readiness|Startup) probe (?:failed|errored)`},
}

var (
	// quotedMessage has a group for each of podMessages, after whichever columns were kept.
	quotedMessage = func() *regex.Regexp {
		starts := make([]string, len(podMessages))
		for i, m := range podMessages {
			starts[i] = "(" + m.start + ")"
		}
		return regex.New(`^(?:(?:Warning|Normal|Failed\w*|BackOff|Unhealthy|` +
			`kubelet|default-scheduler|attachdetach-controller|` + seriesPattern +
			`):?\s+|\(combined from similar events\): )*(?:` + strings.Join(starts, "|") + `)`)
	}()
	// inOtherLayout finds an event's reason after the columns of a portal or a dashboard,
	// or a container's state before its message.
	inOtherLayout = regex.New(`^[^="{:]{0,120}?\b(?:(?:Failed[A-Z]\w+|Unhealthy|BackOff)\W? |` +
		`(?:CrashLoop|ImagePull)BackOff \()`)
	generatedName = regex.New(`\b[a-z][-a-z0-9]*-[bcdfghjklmnpqrstvwxz2456789]{5}\b`)
	agelessEvent  = regex.New(`^Warning\s+([A-Z][a-z]+[A-Z]\w+|Failed):?\s+(\S.*)`)
)

// QuotedEvent reads a warning that was copied without some or all of its columns. Its time is unknown,
// and its object may be unknown too.
func QuotedEvent(line string, command kinds.Command) (View, bool) {
	line = strings.Trim(line, " \t`")
	mayHaveReason := strings.Contains(line, "Failed") || strings.Contains(line, "BackOff") ||
		strings.Contains(line, "Unhealthy")
	if v, found := bareEvent(line, command); found || !mayHaveReason {
		return v, found
	}
	columns := inOtherLayout.FindString(line)
	message := strings.TrimSpace(line[len(columns):])
	if columns == "" || !quotedMessage.MatchString(message) {
		return View{}, false
	}
	v, found := bareEvent(message, command)
	if text(v.Object, "metadata.name") == "" {
		set(v.Object, "metadata.name", generatedName.FindString(columns))
	}
	return v, found
}

func bareEvent(line string, command kinds.Command) (View, bool) {
	if line == "" || strings.IndexByte("0123456789ABFLMNRSUWbdknp(", line[0]) < 0 {
		return View{}, false
	}
	event := tree{"type": "Warning", "count": int64(1)}
	var kind kinds.Kind
	if at := quotedMessage.FindStringSubmatchIndex(line); at != nil {
		for i, m := range podMessages {
			if start := at[2*i+2]; start >= 0 {
				event["reason"], event["message"], kind = m.reason, line[start:], kinds.KindOf("Pod")
			}
		}
	} else if m := agelessEvent.FindStringSubmatch(line); m != nil {
		event["reason"], event["message"] = m[1], m[2]
	} else {
		return View{}, false
	}
	v := View{Rank: Mention, Object: tree{}, Events: []tree{event}}
	asked, name := command.Target()
	if kind = cmp.Or(kind, asked, kindByEvents(v.Events)); kind.Name != asked.Name {
		name = ""
	}
	identify(v, kind, command.Flag("namespace"), name)
	return v, true
}
