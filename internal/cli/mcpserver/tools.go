package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rootspan/rootspan/internal/cli/objectname"
	"github.com/rootspan/rootspan/internal/knowledge/causes"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// An assistant's context is small, so lists are bounded and say what they leave out.
const (
	defaultLimit = 20
	maxLimit     = 200
	maxGaps      = 20
)

type listInput struct {
	Namespace string `json:"namespace,omitempty" jsonschema:"Only what affects this namespace, wherever its root lies."`
	Object    string `json:"object,omitempty" jsonschema:"Only what affects this object, as KIND/NAME or KIND/NAMESPACE/NAME, such as deployment/shop/api."`
	Severity  string `json:"severity,omitempty" jsonschema:"The least severity to list: info (the default), warning or critical."`
	Limit     int    `json:"limit,omitempty" jsonschema:"The most diagnoses to list: 20 by default, and at most 200."`
	Refresh   bool   `json:"refresh,omitempty" jsonschema:"Read a live cluster again, though the last reading is under 30 seconds old."`
}

type listOutput struct {
	Now       time.Time       `json:"now" jsonschema:"The moment that was judged."`
	Diagnoses []summary       `json:"diagnoses"`
	Total     int             `json:"total" jsonschema:"How many diagnoses fit, listed or not."`
	Gaps      []diagnosis.Gap `json:"gaps" jsonschema:"What could not be seen."`
	GapCount  int             `json:"gap_count" jsonschema:"How many gaps there are, listed or not."`
	Seen      diagnosis.Seen  `json:"seen"`
}

type summary struct {
	ID           string               `json:"id"`
	State        diagnosis.State      `json:"state"`
	Severity     diagnosis.Severity   `json:"severity"`
	Confidence   diagnosis.Confidence `json:"confidence"`
	Cause        diagnosis.Cause      `json:"cause"`
	Root         diagnosis.Ref        `json:"root" jsonschema:"The object to fix."`
	Title        string               `json:"title"`
	Since        time.Time            `json:"since"`
	SymptomCount int                  `json:"symptom_count"`
	Team         string               `json:"team,omitempty"`
}

func (s *server) list(
	ctx context.Context, _ *mcp.CallToolRequest, in listInput,
) (*mcp.CallToolResult, *listOutput, error) {
	least := cmp.Or(diagnosis.Severity(in.Severity), diagnosis.Info)
	if least != diagnosis.Info && least.Rank() == 0 {
		return nil, nil, fmt.Errorf("severity is %q; use info, warning or critical", in.Severity)
	}
	if in.Limit < 0 || in.Limit > maxLimit {
		return nil, nil, fmt.Errorf("limit (%d) must be from 1 to %d", in.Limit, maxLimit)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.read(ctx, in.Refresh); err != nil {
		return nil, nil, err
	}
	report, err := s.narrowed(in)
	if err == nil {
		err = report.Blindness()
	}
	if err != nil {
		return nil, nil, err
	}
	out := &listOutput{
		Now: report.Now, Diagnoses: []summary{}, Gaps: report.Gaps[:min(len(report.Gaps), maxGaps)],
		GapCount: len(report.Gaps), Seen: report.Seen,
	}
	for _, d := range report.Diagnoses {
		if d.Severity.Rank() < least.Rank() {
			continue
		}
		if out.Total++; out.Total <= cmp.Or(in.Limit, defaultLimit) {
			out.Diagnoses = append(out.Diagnoses, summary{
				d.ID, d.State, d.Severity, d.Confidence, d.Cause, d.Root, d.Title, d.Since, d.SymptomCount, d.Team,
			})
			s.remember(d)
		}
	}
	return nil, out, nil
}

func (s *server) narrowed(in listInput) (diagnosis.Report, error) {
	judge, report := s.latest.Engine, s.latest.Report
	if in.Object != "" {
		name, err := objectname.Parse(in.Object)
		if err != nil {
			return report, err
		}
		name.Namespace = cmp.Or(name.Namespace, in.Namespace)
		ref, err := name.Find(judge, "")
		return judge.Narrow(report, []diagnosis.Ref{ref}), err
	}
	if in.Namespace == "" {
		return report, nil
	}
	if !judge.Holds(in.Namespace) {
		return report, fmt.Errorf("nothing was seen in namespace %q; check its name", in.Namespace)
	}
	return judge.NarrowToNamespace(report, in.Namespace), nil
}

// remember keeps what was listed, so that its id still answers after the cluster has moved on.
func (s *server) remember(d diagnosis.Diagnosis) {
	s.earlier = slices.DeleteFunc(s.earlier, func(old diagnosis.Diagnosis) bool { return old.ID == d.ID })
	s.earlier = append(s.earlier[max(0, len(s.earlier)+1-2*maxLimit):], d)
}

type getInput struct {
	ID string `json:"id" jsonschema:"The id that list_diagnoses gave, or the fingerprint of an alert."`
}

func (s *server) get(
	ctx context.Context, _ *mcp.CallToolRequest, in getInput,
) (*mcp.CallToolResult, *diagnosis.Diagnosis, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.earlier, func(d diagnosis.Diagnosis) bool { return d.ID == in.ID }); i >= 0 {
		return nil, new(s.earlier[i]), nil
	}
	if err := s.read(ctx, false); err != nil {
		return nil, nil, err
	}
	for _, d := range s.latest.Report.Diagnoses {
		if d.ID == in.ID || d.Fingerprint == in.ID {
			return nil, &d, nil
		}
	}
	return nil, nil, fmt.Errorf("no diagnosis has the id or fingerprint %q; list_diagnoses gives those that there are",
		phrase.Clip(in.ID, 80))
}

type explainInput struct {
	Cause string `json:"cause,omitempty" jsonschema:"The cause of a diagnosis, such as dns_timeout or bad_config.missing_env."`
}

func explain(_ context.Context, _ *mcp.CallToolRequest, in explainInput) (*mcp.CallToolResult, any, error) {
	var text string
	switch entry, known := causes.Lookup(diagnosis.Cause(in.Cause)); {
	case known:
		text = fmt.Sprintf("%s: %s", entry.Cause, entry.Explain())
	case in.Cause != "":
		cause := phrase.Clip(in.Cause, 80)
		return nil, nil, fmt.Errorf("unknown cause %q (the closest is %q)", cause,
			phrase.Closest(cause, causes.Names()))
	default:
		for _, entry := range causes.All() {
			text += fmt.Sprintf("%s: %s\n", entry.Cause, entry.Meaning)
		}
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
}
