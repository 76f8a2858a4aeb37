package observation

import "time"

// CoverageStatus says what a Coverage reports.
type CoverageStatus string

// Statuses about one kind, in the scope that Namespace and Node give.
const (
	// Listing starts a full list. Every object in scope follows as a state.
	Listing CoverageStatus = "listing"
	// Listed ends it: what was not sent since Listing is gone, and the gaps of
	// this kind are closed. With no Listing before it, nothing is removed.
	Listed CoverageStatus = "listed"
	// Forbidden means that access is denied. Subject may be "pods/log".
	Forbidden CoverageStatus = "forbidden"
	// Unavailable means that the kind or its API group does not answer.
	Unavailable CoverageStatus = "unavailable"
	// HistoryLost means that a watch, or the way to the engine, missed writes.
	HistoryLost CoverageStatus = "history_lost"
	// Removed means that the kind is no longer served: its objects are gone.
	Removed CoverageStatus = "removed"
	// Restored closes the gaps of Subject, for cases in which no Listed will follow.
	Restored CoverageStatus = "restored"
)

// Statuses about a whole source.
const (
	// Alive says that the API server answers. It holds for ValidFor.
	Alive CoverageStatus = "alive"
	// Unreachable says that it does not; Text is the error, Subject its address.
	Unreachable CoverageStatus = "unreachable"
	// Synced says that the first lists are in, so judging may begin.
	Synced CoverageStatus = "synced"
	// Unreadable names a file, or a part of one, that was not understood.
	Unreadable CoverageStatus = "unreadable"
	// Skipped names something left out on purpose, such as logs switched off.
	Skipped CoverageStatus = "skipped"
	// Assumed names something that the input left open, and that was guessed.
	Assumed CoverageStatus = "assumed"
	// End closes a recorded input. Its observation's Time is the input's "now".
	End CoverageStatus = "end"
)

// Subjects of an Unavailable that keeps every kind from being read.
const (
	DiscoverySubject = "API discovery"
	IdentitySubject  = "cluster UID"
)

// UnidentifiedCluster is the name under which a receiver says that it cannot
// read the cluster's UID. Nothing else is sent under it, so its silence is no fault.
const UnidentifiedCluster = "unidentified"

// Coverage says what could and could not be seen. An object that was not
// seen is unknown, never missing, unless its kind is Listed.
type Coverage struct {
	Status CoverageStatus `json:"status"`

	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind,omitempty"`
	// Namespace and Node narrow the scope; empty means all.
	Namespace string `json:"namespace,omitempty"`
	Node      string `json:"node,omitempty"`
	// ExcludedNamespaces, with Listing and Listed, holds patterns with * of the
	// namespaces that the source leaves out on purpose, Namespace objects included.
	ExcludedNamespaces []string `json:"excludedNamespaces,omitempty"`

	// Subject and Text become a gap: what was not seen, and how to supply it.
	Subject string `json:"subject,omitempty"`
	Text    string `json:"text,omitempty"`
	// Count is set where this one entry stands for several gaps.
	Count int `json:"count,omitempty"`

	// DefaultAssumed, with End, says that the namespace default stands for one that the input does not name.
	DefaultAssumed bool `json:"defaultAssumed,omitempty"`

	// ServerVersion may come with any status: "v1.34.3".
	ServerVersion string `json:"serverVersion,omitempty"`
	// ValidFor, if set, is how long the status holds unless it is repeated.
	ValidFor time.Duration `json:"validFor,omitempty"`
	// Since, with Synced, is the Time of the first observation of the pass that Synced ends.
	// A reader that missed any observation from then on does not have the whole state.
	Since time.Time `json:"since,omitzero"`
}

// Home is the namespace whose exclusion hides an object: its own, or for a Namespace itself.
func (r Ref) Home() string {
	if r.Is("Namespace") {
		return r.Name
	}
	return r.Namespace
}
