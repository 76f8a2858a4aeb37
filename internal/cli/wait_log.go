package cli

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/rootspan/rootspan/internal/cli/wait"
	"github.com/rootspan/rootspan/internal/engine"
	"github.com/rootspan/rootspan/internal/model/diagnosis"
	"github.com/rootspan/rootspan/internal/model/phrase"
	"github.com/rootspan/rootspan/internal/output/render"
)

const (
	// retellAfter keeps an object whose message never rests from filling a pipeline's log.
	retellAfter = 10 * time.Second
	maxLines    = 20
)

// waitLog tells a wait's progress in whole lines, which is what a CI log can show.
type waitLog struct {
	out   io.Writer
	began time.Time
	told  map[diagnosis.Ref]toldLine
}

type toldLine struct {
	text string
	at   time.Time
}

func (l *waitLog) say(format string, args ...any) {
	fmt.Fprintln(l.out, render.Plain(fmt.Sprintf(format, args...)))
}

// tellNews tells each object's latest state once. One that follows too soon is told at a later call.
func (l *waitLog) tellNews(pending []engine.Progress) {
	if l.told == nil {
		l.told = map[diagnosis.Ref]toldLine{}
	}
	var news []engine.Progress
	for _, p := range pending {
		if last := l.told[p.Ref]; last.text != p.Text && time.Since(last.at) >= retellAfter {
			l.told[p.Ref], news = toldLine{p.Text, time.Now()}, append(news, p)
		}
	}
	l.list(fmt.Sprintf("%5s  waiting for ", time.Since(l.began).Round(time.Second)), news)
}

func (l *waitLog) list(lead string, objects []engine.Progress) {
	for _, p := range objects[:min(len(objects), maxLines)] {
		l.say("%s%s: %s", lead, render.Object(p.Ref), p.Text)
	}
	if len(objects) > maxLines {
		l.say("%s%d more", lead, len(objects)-maxLines)
	}
}

func readyLine(result wait.Result) string {
	count := phrase.Count(len(result.Objects), "object")
	return fmt.Sprintf("Ready after %s: %s.", phrase.Duration(result.Waited), count)
}

func (l *waitLog) ended(result wait.Result) {
	pending := slices.DeleteFunc(slices.Clone(result.Objects), func(p engine.Progress) bool { return p.Ready })
	waited, count := phrase.Duration(result.Waited), phrase.Count(len(result.Objects), "object")
	switch result.Outcome {
	case wait.Ready:
		hasNoNote := func(p engine.Progress) bool { return p.Text == "" }
		l.list("Note on ", slices.DeleteFunc(slices.Clone(result.Objects), hasNoNote))
		if result.Unread > 0 {
			l.say("Note: %s could not be read and so not waited for; 'rootspan diagnose' lists them",
				phrase.Count(result.Unread, "kind"))
		}
		l.say("%s", readyLine(result))
		return
	case wait.Hopeless:
		l.say("Gave up after %s, as waiting will not help. Not ready: %d of %s.", waited, len(pending), count)
	case wait.TimedOut:
		l.say("Timed out after %s. Not ready: %d of %s.", waited, len(pending), count)
	}
	l.list("  ", pending)
	l.say("")
}
