package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/cli/objectname"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

const (
	collectorTimeout = 30 * time.Second
	maxAnswerBytes   = 64 << 20
)

// collector is the address of a running collector's page.
type collector struct{ page *url.URL }

func collectorAt(address string) (collector, error) {
	page, err := url.Parse(address)
	if err != nil || page.Host == "" || page.Scheme != "http" && page.Scheme != "https" {
		return collector{}, errors.New("--collector must be the address of a collector's page, " +
			"such as http://localhost:7668")
	}
	return collector{page}, nil
}

// changes asks for the changes that the collector has watched, up to a limit. With a namespace or names, it keeps
// those that concern them.
func (c collector) changes(
	ctx context.Context, within time.Duration, namespace string, names []objectname.Name, limit int,
) (diagnosis.Changes, error) {
	var answer diagnosis.Changes
	if err := c.get(ctx, "changes.json", url.Values{"since": {within.String()}}, &answer); err != nil {
		return answer, fmt.Errorf("ask the collector at %s: %w; check that its page is on, "+
			"and that kubectl port-forward is running", c.page.Host, err)
	}
	asked := func(ref diagnosis.Ref) bool {
		if len(names) == 0 {
			return namespace == "" || ref.Namespace == namespace
		}
		return slices.ContainsFunc(names, func(name objectname.Name) bool {
			name.Namespace = cmp.Or(name.Namespace, namespace)
			return name.Fits(ref)
		})
	}
	isUnrelated := func(change diagnosis.Change) bool { return !change.Concerns(asked) }
	answer.Changes = slices.DeleteFunc(answer.Changes, isUnrelated)
	answer.Total, answer.Changes = len(answer.Changes), answer.Changes[:min(len(answer.Changes), limit)]
	return answer, nil
}

func (c collector) get(ctx context.Context, path string, query url.Values, into any) error {
	ctx, cancel := context.WithTimeout(ctx, collectorTimeout)
	defer cancel()
	address := c.page.JoinPath(path)
	address.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return errors.Unwrap(err) // without the address, which may hold a login
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("it answers %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(into); err != nil {
		return fmt.Errorf("its answer is not rootspan's: %w", err)
	}
	return nil
}
