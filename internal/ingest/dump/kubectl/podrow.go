package kubectl

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/kinds"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

var (
	restartsCell = regex.New(`^(\d+)(?: \((\S+) ago\))?`)
	exitStatus   = regex.New(`^(ExitCode|Signal):(\d+)$`)
)

// endings are the words of the STATUS column that are the reason of a finished run.
var endings = []string{
	"Completed", "Error", "OOMKilled", "ContainerCannotRun", "StartError", "ContainerStatusUnknown", "DeadlineExceeded",
}

func isPodReason(word string) bool {
	return word == "Evicted" || word == "Preempting" || observation.IsShutdown(word) || observation.IsRejection(word)
}

// podRow reads a row of pods. A row does not name containers, so its one
// container status has no name, and stands for the worst of them.
func podRow(obj tree, r row) {
	set(obj, "status.podIP", r["IP"])
	set(obj, "spec.nodeName", r["NODE"])
	ready, total, _ := strings.Cut(r["READY"], "/")
	isReady := ready == total && ready != "0"
	word, isInit := strings.CutPrefix(r["STATUS"], "Init:")

	status := tree{"ready": isReady}
	lastEnded := ""
	if m := restartsCell.FindStringSubmatch(r["RESTARTS"]); m != nil {
		status["restartCount"], lastEnded = number(m[1]), moment(m[2])
	}
	phase := rowState(obj, status, word, lastEnded)
	if isInit && phase != "Failed" {
		phase = "Pending"
	}
	set(obj, "status.phase", phase)
	if word != "" && word != "Pending" && word != "SchedulingGated" {
		add(obj, "status.conditions", condition("Ready", truth(isReady), "", ""))
	}
	switch {
	case status["state"] == nil:
	case isInit:
		add(obj, "status.initContainerStatuses", status)
	default:
		add(obj, "status.containerStatuses", status)
	}
}

// rowState sets the container's state from the STATUS column, and returns the pod's phase.
func rowState(obj, status tree, word, lastEnded string) (phase string) {
	restarted := status["restartCount"] != nil && status["restartCount"] != int64(0)
	switch {
	case word == "" || word == "Pending" || word == "Unknown" || word == "Failed" || word == "Succeeded":
		return word
	case word == "SchedulingGated":
		add(obj, "status.conditions", condition("PodScheduled", "False", word, ""))
		return "Pending"
	case word == "Terminating":
		setPhase(obj, word)
		return "Running"
	case isPodReason(word):
		set(obj, "status.reason", word)
		return "Failed"
	case word == "Running" || word == "NotReady" || strings.Contains(word, "/"):
		running := tree{}
		if set(running, "startedAt", lastEnded); !restarted {
			set(running, "startedAt", get(obj, "metadata.creationTimestamp"))
		}
		status["state"] = tree{"running": running}
		return "Running"
	case slices.Contains(endings, word) || exitStatus.MatchString(word):
		status["state"] = tree{"terminated": rowEnding(word, lastEnded)}
		if restarted {
			return "Running"
		}
		return map[bool]string{true: "Succeeded", false: "Failed"}[word == "Completed"]
	}
	status["state"] = tree{"waiting": tree{"reason": word}}
	if restarted || word == "CrashLoopBackOff" {
		return "Running"
	}
	return "Pending"
}

// UnknownExitCode stands for the code of a run that a table shows only as failed.
const UnknownExitCode = -1

func rowEnding(word, at string) tree {
	ended := tree{"reason": word, "exitCode": int64(UnknownExitCode)}
	set(ended, "finishedAt", at)
	if m := exitStatus.FindStringSubmatch(word); m != nil {
		code, _ := strconv.ParseInt(m[2], 10, 16)
		if m[1] == "Signal" {
			code += 128
		}
		ended["reason"], ended["exitCode"] = "Error", code
	} else if code, known := map[string]int64{"Completed": 0, "OOMKilled": 137}[word]; known {
		ended["exitCode"] = code
	}
	return ended
}

// Failure is a pod that a kubelet's log says it cannot run.
type Failure struct {
	Namespace, Pod string
	// Container is empty where the sandbox failed.
	Container, Reason, Message string
	// First and Last are ages.
	First, Last time.Duration
	Count       int
}

// FailingPod is the view of a pod that a Failure gives.
func FailingPod(f Failure) View {
	obj := newObject(kinds.KindOf("Pod"), f.Namespace, f.Pod)
	event := tree{
		"type": "Warning", "reason": "Failed", "message": f.Message, "source": tree{"component": "kubelet"},
		"firstTimestamp": ago(f.First), "lastTimestamp": ago(f.Last), "count": int64(f.Count),
	}
	waiting, phase := tree{"reason": f.Reason, "message": f.Message}, "Pending"
	if f.Container == "" {
		waiting, event["reason"] = tree{"reason": "ContainerCreating"}, "FailedCreatePodSandBox"
	} else if f.Reason == "CrashLoopBackOff" {
		phase, event["reason"] = "Running", "BackOff"
	}
	notReady := condition("Ready", "False", "", "")
	notReady["lastTransitionTime"] = ago(f.First)
	obj["status"] = tree{
		"phase": phase, "conditions": []any{notReady},
		"containerStatuses": []any{tree{"name": f.Container, "state": tree{"waiting": waiting}}},
	}
	return View{Rank: Row, Object: obj, Events: []tree{event}}
}
