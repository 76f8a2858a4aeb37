package diagnosis

import (
	"fmt"
	"net/url"
	"strings"
	"time"
)

// Trace is an application's trace in which a request was slow or failed.
type Trace struct {
	ID        string    `json:"id"`
	Time      time.Time `json:"time"`
	Operation string    `json:"operation"`
	Failed    bool      `json:"failed,omitempty"`
}

// String says what it is an example of.
func (t Trace) String() string {
	if t.Failed {
		return "failed " + t.Operation
	}
	return "slow " + t.Operation
}

// TraceURL is the address of a trace in a backend's UI, with a place for the id. It may be empty.
type TraceURL string

const placeOfID = "{trace_id}"

// Of returns the link to a trace, or nothing.
func (u TraceURL) Of(id string) string {
	return strings.ReplaceAll(string(u), placeOfID, url.PathEscape(id))
}

// Check returns an error unless the URL is empty, or is a web address with a place for the id.
func (u TraceURL) Check() error {
	parsed, err := url.Parse(string(u))
	isWeb := err == nil && parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
	if u != "" && (!isWeb || !strings.Contains(string(u), placeOfID)) {
		return fmt.Errorf("trace_url must be a URL with %[1]s in it, "+
			"such as https://jaeger.example.com/trace/%[1]s", placeOfID)
	}
	return nil
}
