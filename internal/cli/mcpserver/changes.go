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

func (s *server) changes(ctx context.Context, _ *mcp.CallToolRequest, in changesInput) (*mcp.CallToolResult, *diagnosis.Changes, error) {
	since, err := time.ParseDuration(cmp.Or(in.Since, "1h"))
	if err != nil || since <= 0 {
		return nil, nil, fmt.Errorf("since is %q; write it like 30m or 12h", phrase.Clip(in.Since, 80))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.read(ctx, false); err != nil {
		return nil, nil, err
	}
	var refs []diagnosis.Ref
	if in.Object != "" {
		name, err := objectname.Parse(in.Object)
		if err != nil {
			return nil, nil, err
		}
		ref, err := name.Find(s.latest.Engine, "")
		if err != nil {
			return nil, nil, err
		}
		refs = append(refs, ref)
	}
	answer := s.latest.Engine.Changes(s.latest.Report, since, refs, maxLimit)
	answer.Gaps = answer.Gaps[:min(len(answer.Gaps), maxGaps)]
	return nil, &answer, nil
}
