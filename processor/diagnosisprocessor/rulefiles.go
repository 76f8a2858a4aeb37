package diagnosisprocessor

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/knowledge/rules"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// rereadInterval paces a poll, since a file watch loses a ConfigMap at its first swap of links.
const rereadInterval = 5 * time.Second

// ruleFiles keeps the rules of rule_files current.
type ruleFiles struct {
	paths  []string
	logger *zap.Logger
	latest atomic.Pointer[loadedRules]
	// read is the text that was last tried, good or bad.
	read []rules.File
}

// loadedRules is the last good rules, and why the files are not what is in force.
type loadedRules struct {
	set     *rules.Set
	refusal string
}

func newRuleFiles(paths []string, logger *zap.Logger) *ruleFiles {
	r := &ruleFiles{paths: paths, logger: logger}
	r.latest.Store(&loadedRules{set: rules.Builtin()})
	return r
}

// load puts the files in force if they have changed and are good.
func (r *ruleFiles) load() error {
	if len(r.paths) == 0 {
		return nil
	}
	files, err := rules.ReadFiles(r.paths)
	if err != nil {
		r.read = nil
		return fmt.Errorf("rule_files: %w", err)
	}
	if r.read != nil && reflect.DeepEqual(append([]rules.File{}, files...), r.read) {
		return nil
	}
	r.read = append([]rules.File{}, files...)
	set, err := rules.Load(files...)
	if err != nil {
		return fmt.Errorf("rule_files: %w", err)
	}
	r.latest.Store(&loadedRules{set: set})
	r.logger.Info("Loaded rule files", zap.Strings("paths", r.paths), zap.Int("files", len(files)))
	return nil
}

func (r *ruleFiles) keepCurrent(ctx context.Context) {
	for len(r.paths) > 0 {
		select {
		case <-ctx.Done():
			return
		case <-time.After(rereadInterval):
		}
		if err, last := r.load(), r.latest.Load(); err != nil && err.Error() != last.refusal {
			r.latest.Store(&loadedRules{set: last.set, refusal: err.Error()})
			r.logger.Error("The rule files were refused, and the last good rules stay", zap.Error(err))
		}
	}
}

func (r *ruleFiles) newEngine(config engine.Config) judge {
	config.Rules = r.latest.Load().set
	return &taughtEngine{Engine: engine.New(config), files: r, set: config.Rules}
}

// taughtEngine is an engine that follows the rule files. It takes up new rules
// when it next judges, and so under whatever lock guards it.
type taughtEngine struct {
	*engine.Engine
	files *ruleFiles
	set   *rules.Set
}

func (e *taughtEngine) Advance(now time.Time) []diagnosis.Diagnosis {
	if latest := e.files.latest.Load().set; latest != e.set {
		e.set = latest
		e.SetRules(latest)
	}
	return e.Engine.Advance(now)
}

// Gaps tells of refused files where diagnoses are read, since few people read a collector's log.
func (e *taughtEngine) Gaps() []diagnosis.Gap {
	gaps := e.Engine.Gaps()
	if refusal := e.files.latest.Load().refusal; refusal != "" {
		first, _, _ := strings.Cut(strings.TrimPrefix(refusal, "rule_files: "), "\n")
		text := phrase.Sentences("A change to the rule files was refused, so the last good rules stay",
			"The first mistake is at "+phrase.Clip(first, 400), "`rootspan rules test` lists them all")
		gaps = append(gaps, diagnosis.Gap{Reason: string(observation.Unreadable), Subject: "rule_files", Text: text})
	}
	return gaps
}
