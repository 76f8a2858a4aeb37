// Package clientlog reads the logs of installers and CI jobs, and finds the
// waits that ran out and the errors that ended them. It judges nothing.
package clientlog

import (
	"time"

	"github.com/rootspan/rootspan/internal/model/observation"
)

// Failure is one way in which a client gave up.
type Failure struct {
	// Tool is Helm, Pulumi, Terraform, kubeadm, kubectl, openshift-install, Flux or argocd.
	Tool string
	// Operation is what it was doing: `helm upgrade of release "shop"`.
	Operation string
	// Namespace and Release are set where the log names them.
	Namespace, Release string
	// TimedOut tells a wait that ran out from any other error.
	TimedOut bool
	// Objects are those it was still waiting for, or failed on.
	Objects []observation.Ref
	// Waited is how long, and Time when it gave up; zero where not known.
	Waited time.Duration
	Time   time.Time
	// Line is the final error, and Detail the last line that says what was
	// not ready. Neither has a CI timestamp or colour codes.
	Line, Detail string
	// ServerVersion is the Kubernetes version, where the text gives it.
	ServerVersion string

	// run counts the commands before it, and resource is the provisioner's own name for what failed. They show whether
	// a later success is of the same thing.
	run      int
	resource string
}
