package clientlog

import (
	"slices"
	"strings"
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/regex"
)

var (
	kubeadmPhase = regex.New(`^\[(?:init|preflight|wait-control-plane|kubelet-start|kubelet-check|` +
		`api-check|control-plane-check|upgrade[\w/]*|etcd)\] `)
	kubeadmWait   = regex.New(`[Tt]his can take up to (\d\w+)`)
	kubeadmDetail = regex.New(`^\[ERROR |The HTTP call equal to|is not healthy after|isn't running or healthy`)
	kubeadmFailed = regex.New(`^(?:error: )?error execution phase ([\w/-]+): |^\[upgrade/\w+\] FATAL`)
	kubeadmDone   = regex.New(`^Your Kubernetes control-plane has initialized successfully|` +
		`^This node has joined the cluster|^\[upgrade\S*\] SUCCESS`)
)

func (p *parser) readKubeadm(line string) bool {
	if m := kubeadmFailed.FindStringSubmatch(line); m != nil {
		p.using("kubeadm", "kubeadm")
		checks := p.following(20, func(next string) bool { return strings.HasPrefix(next, "[ERROR ") })
		p.at += len(checks)
		f := p.fail(strings.Join(append([]string{line}, checks...), " "))
		if m[1] == "wait-control-plane" && !f.TimedOut {
			f.TimedOut, f.Waited, f.Detail = true, p.run.timeout, p.run.detail
		}
		return true
	}
	if kubeadmDone.MatchString(line) {
		p.succeeded("kubeadm")
		return true
	}
	if !kubeadmPhase.MatchString(line) {
		return false
	}
	p.using("kubeadm", "kubeadm")
	if m := kubeadmWait.FindStringSubmatch(line); m != nil {
		p.run.timeout, _ = time.ParseDuration(m[1])
	}
	if kubeadmDetail.MatchString(line) {
		p.waitingFor(line)
	}
	return true
}

var (
	installerLine = regex.New(`^(?:(DEBUG|INFO|WARNING|ERROR|FATAL) +(.*)|` +
		`(?:time="[^"]*" )?level=(\w+) msg="?(.*?)"?$)`)
	installerWait   = regex.New(`^Waiting up to (\w+) (?:\(until [^)]*\) )?for (?:the |bootstrapping)`)
	installerFailed = regex.New(`^(?:failed to initialize the cluster|Bootstrap failed to complete|` +
		`[Ff]ailed waiting for Kubernetes API|failed to wait for bootstrapping)`)
	installerOperator = regex.New(`^Cluster operator (\S+) (?:Degraded is True|Available is False)`)
	installerBlamed   = regex.New(`[Cc]luster operators? ((?:[-a-z0-9]+, )*[-a-z0-9]+) (?:is|are) |` +
		`still updating: ([-a-z0-9, ]+)`)
)

func (p *parser) readOpenShift(line string) bool {
	m := installerLine.FindStringSubmatch(line)
	if m == nil {
		return false
	}
	level, message := strings.ToLower(m[1]+m[3]), m[2]+strings.ReplaceAll(m[4], `\"`, `"`)
	wait, operator := installerWait.FindStringSubmatch(message), installerOperator.FindStringSubmatch(message)
	gaveUp := installerFailed.MatchString(message)
	if wait != nil || operator != nil || gaveUp {
		p.using("openshift-install", "openshift-install")
	}
	switch {
	case p.run.tool != "openshift-install":
		return false
	case wait != nil:
		p.run.timeout, _ = time.ParseDuration(wait[1])
		p.waitingFor(message)
	case operator != nil:
		ref := p.ref("ClusterOperator", "", operator[1])
		if !slices.Contains(p.run.pending, ref) && len(p.run.pending) < maxObjects {
			p.waitingFor(message, append(p.run.pending, ref)...)
		}
	case strings.HasPrefix(message, "Install complete!"):
		p.succeeded("openshift-install")
	case gaveUp || level == "fatal":
		p.succeeded("openshift-install") // it says so in several lines, of which the last counts
		f := p.fail(message, p.blamedOperators(message)...)
		if gaveUp {
			f.TimedOut, f.Waited, f.Detail = true, p.run.timeout, p.run.detail
		}
	}
	return true
}

// blamedOperators are those that the last line names, then the others that were unwell.
func (p *parser) blamedOperators(message string) []observation.Ref {
	var blamed []observation.Ref
	if m := installerBlamed.FindStringSubmatch(message); m != nil {
		for name := range strings.SplitSeq(m[1]+m[2], ",") {
			blamed = append(blamed, p.ref("ClusterOperator", "", strings.TrimSpace(name)))
		}
	}
	for _, ref := range p.run.pending {
		if !slices.Contains(blamed, ref) {
			blamed = append(blamed, ref)
		}
	}
	return blamed
}
