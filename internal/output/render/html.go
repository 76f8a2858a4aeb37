package render

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"io/fs"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/rootspan/rootspan/internal/model/diagnosis"
)

// Page says how the page is shown.
type Page struct {
	// Refresh makes a served page ask for what is new at that interval.
	Refresh time.Duration
	// Query is that of the request for a served page, by which the page asks for parts of itself.
	Query url.Values
	// Clocks holds the present of each cluster that has its own, as a recording does.
	Clocks map[string]time.Time
	// Changes holds what has changed, the latest first.
	Changes []diagnosis.Change
	// Remembers is how far back a collector's resolved diagnoses and changes go. It is zero for the report of one run.
	Remembers time.Time
	// TraceURL makes links of example traces.
	TraceURL diagnosis.TraceURL
}

//go:embed page
var pageFiles embed.FS

// asset is the page's style or script, with the hash by which its policy allows it.
type asset struct{ text, hash string }

var (
	pageStyle  = sync.OnceValue(func() asset { return joinFiles("page/*.css") })
	pageScript = sync.OnceValue(func() asset { return joinFiles("page/*.js") })
)

func joinFiles(pattern string) asset {
	var text []byte
	names, _ := fs.Glob(pageFiles, pattern) // Neither can fail on embedded files.
	for _, name := range names {
		content, _ := pageFiles.ReadFile(name)
		text = append(text, content...)
	}
	sum := sha256.Sum256(text)
	return asset{string(text), "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"}
}

// ContentSecurityPolicy lets the page run its own script and style and nothing else.
func (p Page) ContentSecurityPolicy() string {
	policy := "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; " +
		"style-src " + pageStyle().hash + "; script-src " + pageScript().hash
	if p.Refresh > 0 {
		policy += "; connect-src 'self'"
	}
	return policy
}

// HTML writes the report as one page that needs no other file.
//
// A served page comes with the first few diagnoses whole, and asks for the rest with these parameters:
//
//	have=VERSION,…            the headline, and the other parts whose version is not given; lists come as keys
//	items=NAME,…&bodies=NAME  those items of the lists, and which of them must come with their body
//	id=ID                     the whole page with that diagnosis unfolded, for a reader without script
func HTML(w io.Writer, report diagnosis.Report, page Page) error {
	part := "page.html"
	switch {
	case page.Query.Has("have"):
		part = "update"
	case page.Query.Has("items"):
		part = "items"
	}
	return pageTemplate().ExecuteTemplate(w, part, viewOf(report, page))
}

// asked returns the members of a parameter of the query.
func (p Page) asked(parameter string) map[string]bool {
	members := map[string]bool{}
	for member := range strings.SplitSeq(p.Query.Get(parameter), ",") {
		if len(members) < maxAsked {
			members[member] = true
		}
	}
	return members
}

// maxAsked bounds the work of one request. The script asks for no more at a time.
const maxAsked = 200

type step struct{ Sentence, Command string }

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		//nolint:gosec // Embedded, not from the cluster.
		"style": func() template.CSS { return template.CSS(pageStyle().text) },
		//nolint:gosec // Embedded, not from the cluster.
		"script":       func() template.JS { return template.JS(pageScript().text) },
		"basis":        basis,
		"blinding":     blindingSentences,
		"count":        diagnosis.CountGaps,
		"gap":          gapSentence,
		"gapsByReason": gapsByReason,
		"object":       func(ref diagnosis.Ref) string { return Plain(Object(ref)) },
		"plain":        Plain,
		"sides":        sidesOf,
		"words":        func(text string) []string { return strings.SplitAfter(text, " ") },
		"step": func(text string) step {
			sentence, command := diagnosis.SplitStep(Plain(text))
			return step{sentence, command}
		},
	}).ParseFS(pageFiles, "page/*.html"))
})
