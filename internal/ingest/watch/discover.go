package watch

import (
	"context"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"github.com/rootspan/rootspan/internal/ingest/apifault"
)

// served is an answer of discovery.
type served struct {
	lists []*metav1.APIResourceList
	// failed holds the groups that did not answer.
	failed map[schema.GroupVersion]error
}

func (c *client) discover(ctx context.Context, patience time.Duration) (served, error) {
	lists, err := discovery.ServerPreferredResourcesWithContext(patient(ctx, patience), c.discovery)
	failed, partial := discovery.GroupDiscoveryFailedErrorGroups(err)
	if partial {
		err = failed[podKind.GroupVersion()] // without the core group there is nothing to judge by
	}
	return served{lists, failed}, err
}

// Discover returns the kinds of the groups that answer.
func (w *Watcher) Discover(ctx context.Context) ([]*metav1.APIResourceList, error) {
	answer, err := w.discover(ctx)
	return answer.lists, err
}

// discover asks until it has an answer, or patience runs out.
func (w *Watcher) discover(ctx context.Context) (served, error) {
	defer w.client.close()
	var failures streak
	for began := time.Now(); ; {
		answer, err := w.client.discover(ctx, w.pace.patience)
		if err == nil {
			return answer, nil
		}
		pause, lasting := failures.add(w.pace, w.pace.coreRetry, err, began)
		if lasting || !apifault.Transient(err) || !sleep(ctx, pause) {
			return served{}, w.unreadable(undiscovered(err))
		}
	}
}

func undiscovered(err error) error {
	return errors.New("asked which kinds it serves, " + apifault.Explain(err))
}

func (w *Watcher) unreadable(err error) error {
	return fmt.Errorf("the API server at %s cannot be read: %s",
		w.redactor.Text(w.client.host), w.redactor.Text(err.Error()))
}
