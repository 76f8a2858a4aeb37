package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rootspan/rootspan/internal/cli/objectname"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

type changesInput struct {
	Object string `json:"object,omitempty" jsonschema:"Only this object and what it stands on, as KIND/NAME or KIND/NAMESPACE/NAME."`
	Since  string `json:"since,omitempty" jsonschema:"How far to look back, such as 30m or 12h. The default is 1h."`
}

func (s *server) changes(
	ctx context.Context, _ *mcp.CallToolRequest, in changesInput,
) (*mcp.CallToolResult, *diagnosis.Changes, error) {
	since, err := time.ParseDuration(cmp.Or(in.Since, "1h"))
	if err != nil || since <= 0 {
		return nil, nil, fmt.Errorf("since is %q; write it like 30m or 12h", phrase.Clip(in.Since, 80))
	}
	var names []objectname.Name
	if in.Object != "" {
		name, err := objectname.Parse(in.Object)
		if err != nil {
			return nil, nil, err
		}
		names = append(names, name)
	}
	ask := s.Changes
	if ask == nil {
		ask = s.changesInReading
	}
	answer, err := ask(ctx, since, names, maxLimit)
	if err != nil {
		return nil, nil, err
	}
	answer.Gaps = answer.Gaps[:min(len(answer.Gaps), maxGaps)]
	return nil, &answer, nil
}

func (s *server) changesInReading(
	ctx context.Context, since time.Duration, names []objectname.Name, limit int,
) (diagnosis.Changes, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.read(ctx, false); err != nil {
		return diagnosis.Changes{}, err
	}
	var refs []diagnosis.Ref
	for _, name := range names {
		ref, err := name.Find(s.latest.Engine, "")
		if err != nil {
			return diagnosis.Changes{}, err
		}
		refs = append(refs, ref)
	}
	return s.latest.Engine.Changes(s.latest.Report, since, refs, limit), nil
}
