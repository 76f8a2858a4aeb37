// Package leader is what the receiver and the processor know of a leader
// election. The rootspan_leader extension holds one.
package leader

import (
	"context"
	"errors"
	"fmt"

	"go.opentelemetry.io/collector/component"
)

// ErrStandby is the error with which a standby refuses input. It is not permanent, so the sender retries and
// reaches the leader.
var ErrStandby = errors.New("this collector is the standby")

// Store keeps small values. A client of a storage extension is one.
type Store interface {
	// Get returns nil where the key has no value.
	Get(ctx context.Context, key string) ([]byte, error)
	Set(ctx context.Context, key string, value []byte) error
	Delete(ctx context.Context, key string) error
}

// Election chooses which of several collectors is the leader.
type Election interface {
	// Term returns a context that ends when this collector stops leading. On a standby it has ended.
	Term() context.Context
	// AwaitTerm returns the next Term that has not ended, or nil if ctx ends first.
	AwaitTerm(ctx context.Context) context.Context
	// Annotate gives the Lease an annotation for as long as this collector holds it.
	Annotate(key, value string)
	// Store holds values that pass from each leader to the next. Its Get makes no request.
	Store
	// Archive is a second store, for what is written less often. A standby can read it too, so Get makes a request.
	Archive() Store
}

// Find returns the election that an extension holds.
func Find(host component.Host, id component.ID) (Election, error) {
	election, ok := host.GetExtensions()[id].(Election)
	if !ok {
		return nil, fmt.Errorf("leader: %q is not a running rootspan_leader extension; "+
			"list it under service::extensions", id)
	}
	return election, nil
}
