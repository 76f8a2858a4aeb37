package watch

import (
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/rootspan/rootspan/internal/ingest/apifault"
	"github.com/rootspan/rootspan/internal/model/observation"
)

func (s scope) coverage(status observation.CoverageStatus) observation.Coverage {
	return observation.Coverage{
		Status: status, APIVersion: s.GroupVersion().String(), Kind: s.name, Namespace: s.namespace, Node: s.node,
	}
}

func (s scope) gapOf(status observation.CoverageStatus, text string) observation.Coverage {
	gap := s.coverage(status)
	gap.Subject, gap.Text = s.fullName(), text
	return gap
}

// String is the scope as a sentence names it.
func (s scope) String() string {
	if s.namespaced && s.namespace != "" {
		return s.fullName() + " in namespace " + s.namespace
	}
	return s.fullName()
}

// grant is the advice that would close a Forbidden gap.
func (s scope) grant() string {
	role := "a ClusterRole"
	if s.namespaced && s.namespace != "" {
		role = "a Role there"
	}
	return fmt.Sprintf("Grant this rule in %s: {apiGroups: [%q], resources: [%q], verbs: [list, watch]}",
		role, s.Group, s.Resource)
}

func (s scope) forbidden() observation.Coverage {
	return s.gapOf(observation.Forbidden, fmt.Sprintf("Access to %s is denied. %s", s, s.grant()))
}

func (s scope) narrowedTo(namespace string) observation.Coverage {
	return s.gapOf(observation.Forbidden, fmt.Sprintf(
		"Access to %s in all namespaces is denied, so only those in %s are read. %s", s, namespace, s.grant()))
}

func (s scope) historyLost() observation.Coverage {
	return s.gapOf(observation.HistoryLost, fmt.Sprintf(
		"The API server no longer has the history of %s from where the watch stopped. "+
			"They are being listed again; the writes in between are not seen one by one.", s))
}

func (s scope) unavailable(err error) observation.Coverage {
	explanation := apifault.Explain(err)
	if errors.Is(err, errQueued) {
		explanation = fmt.Sprintf("%v. %s", err, apifault.Advice(&apifault.StallError{}))
	}
	return s.gapOf(observation.Unavailable,
		fmt.Sprintf("The API server does not deliver the list of %s: %s", s, explanation))
}

// unwatched names no kind, since the lists that stand in for the watch must not close it.
// It lapses unless it is repeated, so that it does not outlive a collector that has restarted.
func (s scope) unwatched(err error, pause time.Duration) observation.Coverage {
	gap := observation.Coverage{
		Status: observation.Unavailable, Subject: s.watchSubject(), ValidFor: pause + 10*time.Minute,
	}
	reason, advice := apifault.Reason(err), apifault.Advice(err)
	switch {
	case apierrors.IsForbidden(err):
		gap.Status, reason, advice = observation.Forbidden, "access is denied", s.grant()
	case apifault.Stalled(err):
		reason = "the watch stays open and silent, also when it is begun again"
		fallthrough
	case errors.Is(err, errEndedAtOnce):
		advice = "Look for a proxy or load balancer before the API server that does not pass on streamed answers."
	}
	gap.Text = fmt.Sprintf("Changes to %s do not arrive: %s. "+
		"They are listed again and again instead, so news is late and short-lived faults are missed. %s",
		s, reason, advice)
	return gap
}

func (s scope) watchSubject() string { return "watch of " + s.String() }

func (s scope) watchRestored() observation.Coverage {
	return observation.Coverage{Status: observation.Restored, Subject: s.watchSubject()}
}

func brokenAPIText(version schema.GroupVersion, err error) string {
	return fmt.Sprintf("The API %s does not answer (%v), so its objects are not seen. "+
		"Look at its APIService: kubectl describe apiservice %s.%s",
		version, apifault.Reason(err), version.Version, version.Group)
}
