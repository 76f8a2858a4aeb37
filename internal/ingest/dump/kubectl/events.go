package kubectl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/regex"
)

var seriesCell = regex.New(`^(\S+)(?: \(x(\d+) over (\S+)\))?`)

func newEvent(eventType, reason, seen, from, message string) tree {
	event := tree{"type": eventType, "reason": reason, "message": message, "count": int64(1)}
	if m := seriesCell.FindStringSubmatch(seen); m != nil {
		last := cmp.Or(moment(m[1]), ago(0))
		event["lastTimestamp"], event["firstTimestamp"] = last, cmp.Or(moment(m[3]), last)
		set(event, "count", number(m[2]))
	}
	component, _, _ := strings.Cut(from, ",")
	set(event, "source.component", component)
	return event
}

// eventSuffix makes the name of an event from that of its object.
var eventSuffix = regex.New(`\.[0-9a-f]{16}$`)

// eventRow reads a row of `kubectl get events` or `kubectl events`.
func eventRow(r row, namespace string) View {
	resource, name, found := strings.Cut(r["OBJECT"], "/")
	if !found {
		resource, name = r["KIND"], eventSuffix.ReplaceAllString(r["NAME"], "")
	}
	event := newEvent(r["TYPE"], r["REASON"], cmp.Or(r["LAST SEEN"], r["LASTSEEN"]), r["SOURCE"], r["MESSAGE"])
	set(event, "firstTimestamp", moment(r["FIRST SEEN"]))
	set(event, "count", number(r["COUNT"]))
	set(event, "involvedObject.fieldPath", r["SUBOBJECT"])
	kind := kinds.KindOf(resource)
	if inMessage, _ := podInEvents([]tree{event}); kind.Name == "Pod" {
		namespace = cmp.Or(namespace, inMessage)
	}
	return View{Rank: Mention, Object: newObject(withGroup(kind, namespace), namespace, name), Events: []tree{event}}
}

var (
	// The reporter may be blank, which only the width of the gap shows.
	describedEvent = regex.New(`^(Normal|Warning)\s+(\S+)\s+(` + seriesPattern + `)` +
		`(?:\s{6,}([A-Z]\S* \S.*)|\s+([^\s,]+(?:, \S+)?)(?:\s+(.*))?)$`)
	// Before 1.8 the columns were FirstSeen, LastSeen, Count, From, SubObjectPath, Type, Reason and Message.
	oldEvent = regex.New(`^(` + agePattern + `)\s+(` + agePattern + `)\s+(\d+)\s+` +
		`\{?([^\s,]+).*?\s(Normal|Warning)\s+(\S+)\s+(.*)$`)
)

// unbolded removes the bold markup with which people highlight a row.
func unbolded(line string) string {
	if strings.HasSuffix(line, "**") && !strings.HasSuffix(line, "***") {
		return strings.Replace(strings.TrimSuffix(line, "**"), "**", "", 1)
	}
	return line
}

func describedEventRow(line string) tree {
	line = unbolded(line)
	if m := describedEvent.FindStringSubmatch(line); m != nil {
		return newEvent(m[1], m[2], m[3], m[5], m[4]+m[6])
	}
	if m := oldEvent.FindStringSubmatch(line); m != nil {
		return newEvent(m[5], m[6], m[2]+" (x"+m[3]+" over "+m[1]+")", m[4], m[7])
	}
	return nil
}

// containerPath is how kubectl 1.35 and later start the message of an event about a container.
var containerPath = regex.New(`^(spec\.\w*[cC]ontainers\{[^}]+\}): `)

const maxMessageBytes = 16 << 10

func describedEvents(body []string) []tree {
	var events []tree
	for _, line := range body {
		line = strings.TrimSpace(line)
		if event := describedEventRow(line); event != nil {
			if m := containerPath.FindStringSubmatch(text(event, "message")); m != nil {
				set(event, "involvedObject.fieldPath", m[1])
				event["message"] = text(event, "message")[len(m[0]):]
			}
			events = append(events, event)
		} else if last := len(events) - 1; last >= 0 && len(text(events[last], "message")) < maxMessageBytes {
			events[last]["message"] = text(events[last], "message") + "\n" + line
		}
	}
	return events
}

var podMentions = []*regex.Regexp{
	regex.New(`^Successfully assigned (?P<namespace>[-a-z0-9]+)/(?P<name>\S+) to `),
	regex.New(`^Successfully assigned (?P<namespace>)(?P<name>[-a-z0-9.]+) to `),
	regex.New(`(?: in pod | pod=)(?P<name>[-a-z0-9.]+)_(?P<namespace>[-a-z0-9]+)\(`),
	regex.New(`[ (]pod:? "(?P<name>[-a-z0-9.]+)_(?P<namespace>[-a-z0-9]+)[("]`),
	regex.New(` for pod "(?P<namespace>)(?P<name>[-a-z0-9.]+)"`),
}

// podInEvents finds the name of a pod in what the scheduler and the kubelet say of it.
func podInEvents(events []tree) (namespace, name string) {
	for _, event := range events {
		for _, mention := range podMentions {
			if m := mention.FindStringSubmatch(text(event, "message")); m != nil {
				return m[mention.Std().SubexpIndex("namespace")], m[mention.Std().SubexpIndex("name")]
			}
		}
	}
	return "", ""
}

var refusedPod = regex.New(`^Error creating: pods "([-a-z0-9.]+)-(?:[a-z0-9]{5})?" is forbidden`)

// makerInEvents finds the name of a ReplicaSet, a DaemonSet or a Job in the name of a pod that it failed to create.
func makerInEvents(kind kinds.Kind, events []tree) string {
	for _, event := range events {
		m := refusedPod.FindStringSubmatch(text(event, "message"))
		if m != nil && slices.Contains([]string{"ReplicaSet", "DaemonSet", "Job"}, kind.Name) {
			return m[1]
		}
	}
	return ""
}

// reporterKinds tell what a list of events is about by who reported them.
var reporterKinds = map[string]string{
	"kubelet": "Pod", "default-scheduler": "Pod", "replicaset-controller": "ReplicaSet",
	"deployment-controller": "Deployment", "statefulset-controller": "StatefulSet",
	"daemonset-controller": "DaemonSet", "job-controller": "Job", "cronjob-controller": "CronJob",
	"persistentvolume-controller": "PersistentVolumeClaim", "service-controller": "Service",
	"horizontal-pod-autoscaler": "HorizontalPodAutoscaler", "statefulset": "StatefulSet",
	"attachdetach-controller": "Pod", "cluster-autoscaler": "Pod", "ingress": "Ingress",
	"nginx-ingress-controller": "Ingress", "loadbalancer-controller": "Ingress", "service": "Service",
	"metallb-controller": "Service",
}

func kindByEvents(events []tree) kinds.Kind {
	for _, event := range events {
		if strings.HasPrefix(text(event, "reason"), "NodeHas") {
			return kinds.KindOf("Node")
		}
	}
	for _, event := range events {
		if kind := reporterKinds[text(event, "source.component")]; kind != "" {
			return kinds.KindOf(kind)
		}
	}
	for _, event := range events {
		switch text(event, "reason") {
		case "Provisioning", "ProvisioningFailed", "VolumeResizeFailed":
			return kinds.KindOf("PersistentVolumeClaim")
		case "FailedScheduling", "FailedMount", "FailedCreatePodSandBox", "BackOff", "Unhealthy":
			return kinds.KindOf("Pod")
		}
	}
	return kinds.Kind{}
}
