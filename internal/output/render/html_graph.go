package render

import (
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// These keep a graph small. Of the leaves under one node, maxAlike are drawn that fail alike, and maxEnds in all.
const maxAlike, maxEnds = 2, 6

// roomyNodes is how many symptoms have room for two lines each.
const roomyNodes = 5

// graph is a root with what it takes down.
type graph struct {
	Root *node
	// Depth is the number of edges on its longest path.
	Depth int
	// Crowded gives each node one line of text until it is opened.
	Crowded bool
	// Missing counts the symptoms that the diagnosis does not list, and Unlisted names some.
	Missing  int
	Unlisted []string
}

// node is an object, or several that are folded into one. It opens to its whole text and its members.
type node struct {
	Name, Place, Text string
	// Via is how the fault reaches it.
	Via string
	// Folded says what the members are.
	Folded  string
	Members []fact
	Next    []*node
}

func graphOf(d diagnosis.Diagnosis, now time.Time) graph {
	peers, rest := withoutPeers(d)
	listed := 0
	for _, s := range d.Symptoms {
		if s.Object.Is("Pod") {
			listed++
		}
	}
	note := rootNote(d)
	if !d.Since.IsZero() {
		note += "; it began at " + clock(d.Since, now) + " UTC"
	}
	root := nodeOf(&branch{diagnosis.Symptom{Object: d.Root, Summary: note}, symptomTree(rest)}, listed < d.PodCount)
	if len(peers) > 0 {
		root.Folded = join(", ", root.Folded, "the same fault in "+count(len(peers), "other"))
	}
	for _, peer := range peers {
		root.Members = append(root.Members, fact{Plain(Object(peer)), "has the same fault"})
	}
	return graph{
		Root: root, Depth: root.depth(), Crowded: len(rest.Symptoms)-listed > roomyNodes,
		Missing: unlisted(rest), Unlisted: d.Unlisted,
	}
}

// rootNote says what the reader is to do about the root.
func rootNote(d diagnosis.Diagnosis) string {
	switch {
	case d.State == diagnosis.Resolved:
		return "This was the cause"
	case d.Pages():
		return "Fix this one"
	}
	return "Keep an eye on this one"
}

// nodeOf folds pods under their workload, and surplus leaves into one node.
func nodeOf(b *branch, morePods bool) *node {
	n := &node{
		Name: Plain(b.Object.Name), Place: Plain(join(" in ", b.Object.Kind, b.Object.Namespace)),
		Text: Plain(b.Summary), Via: Plain(b.Through),
	}
	var pods, surplus []*branch
	ends, alike := 0, map[string]int{}
	for _, next := range b.Branches {
		switch end := !slices.ContainsFunc(next.Branches, func(under *branch) bool { return !under.isOwnPod() }); {
		case next.isOwnPod():
			pods = append(pods, next)
			continue
		case end && (ends == maxEnds || alike[next.Through] == maxAlike):
			surplus = append(surplus, next)
			continue
		case end:
			ends++
			alike[next.Through]++
		}
		n.Next = append(n.Next, nodeOf(next, morePods))
	}
	n.foldPods(pods, morePods)
	if len(surplus) == 1 {
		n.Next = append(n.Next, nodeOf(surplus[0], morePods))
	} else if len(surplus) > 1 {
		n.Next = append(n.Next, surplusNode(surplus))
	}
	return n
}

func (b *branch) isOwnPod() bool {
	return b.Object.Is("Pod") && b.Through == "its workload" && len(b.Branches) == 0
}

// foldPods claims no exact number where the diagnosis lists only some of its pods.
func (n *node) foldPods(pods []*branch, morePods bool) {
	if len(pods) == 0 {
		return
	}
	if n.Folded = count(len(pods), "pod"); morePods {
		n.Folded = "at least " + n.Folded
	}
	for _, pod := range pods {
		n.Members = append(n.Members, fact{Plain(pod.Object.Name), Plain(pod.Summary)})
	}
}

func surplusNode(ends []*branch) *node {
	n := &node{Name: count(len(ends), "other"), Via: "several ways"}
	sameWay := !slices.ContainsFunc(ends, func(end *branch) bool { return end.Through != ends[0].Through })
	if sameWay {
		n.Via = Plain(ends[0].Through)
	}
	names := make([]string, len(ends))
	for i, end := range ends {
		text := end.Summary
		if !sameWay {
			text += " (via " + end.Through + ")"
		}
		names[i], n.Members = end.Object.Name, append(n.Members, fact{Plain(Object(end.Object)), Plain(text)})
	}
	n.Text = Plain(someOf(names))
	return n
}

func (n *node) depth() (depth int) {
	for _, next := range n.Next {
		depth = max(depth, 1+next.depth())
	}
	return depth
}
