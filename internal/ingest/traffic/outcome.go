package traffic

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"go.opentelemetry.io/collector/pdata/ptrace"
)

// outcome is how a span ended.
type outcome uint8

const (
	succeeded outcome = iota
	// refused is an answer such as 404, which is the caller's fault or nobody's.
	refused
	// cancelled says that whoever wanted the answer went away.
	cancelled
	failed
	timedOut
)

func (o outcome) isError() bool { return o >= failed }

// statusClientClosed is what proxies note when their caller hangs up.
const statusClientClosed = 499

// outcomeOf also returns what the span says of a failure.
func outcomeOf(span ptrace.Span, attrs *attributes) (outcome, string) {
	status := span.Status()
	if status.Code() == ptrace.StatusCodeOk {
		return succeeded, ""
	}
	byCode := cmp.Or(grpcOutcome(attrs.grpcStatus), httpOutcome(attrs.httpStatus))
	if byCode == refused || byCode == succeeded && status.Code() != ptrace.StatusCodeError {
		return byCode, ""
	}
	text := bounded(cmp.Or(status.Message(), exceptionOf(span), codeText(attrs), attrs.errorType))
	return cmp.Or(worded(text+" "+bounded(attrs.errorType), byCode), failed), text
}

// worded recognises a timeout or a cancellation in the error's text, where the status code does not show it.
func worded(text string, byCode outcome) outcome {
	if byCode == timedOut || byCode == cancelled {
		return byCode
	}
	text = strings.ToLower(text)
	for _, word := range [...]string{"timeout", "timed out", "timedout", "deadline"} {
		if strings.Contains(text, word) {
			return timedOut
		}
	}
	if strings.Contains(text, "context canceled") {
		return cancelled
	}
	return byCode
}

func grpcOutcome(code string) outcome {
	switch code {
	case "CANCELLED":
		return cancelled
	case "DEADLINE_EXCEEDED":
		return timedOut
	case "UNKNOWN", "UNIMPLEMENTED", "INTERNAL", "UNAVAILABLE", "DATA_LOSS":
		return failed
	case "INVALID_ARGUMENT", "NOT_FOUND", "ALREADY_EXISTS", "PERMISSION_DENIED", "RESOURCE_EXHAUSTED",
		"FAILED_PRECONDITION", "ABORTED", "OUT_OF_RANGE", "UNAUTHENTICATED":
		return refused
	}
	return succeeded
}

func httpOutcome(status int) outcome {
	switch {
	case status == statusClientClosed:
		return cancelled
	case status == http.StatusGatewayTimeout:
		return timedOut
	case status >= http.StatusInternalServerError:
		return failed
	case status >= http.StatusBadRequest:
		return refused
	}
	return succeeded
}

func codeText(attrs *attributes) string {
	switch {
	case grpcOutcome(attrs.grpcStatus) != succeeded:
		return "gRPC " + attrs.grpcStatus
	case httpOutcome(attrs.httpStatus) != succeeded:
		return "HTTP " + strconv.Itoa(attrs.httpStatus)
	}
	return ""
}

// exceptionOf returns the message of the last exception that a span recorded.
func exceptionOf(span ptrace.Span) (text string) {
	for _, event := range span.Events().All() {
		for _, key := range [...]string{"exception.type", "exception.message"} {
			if value, ok := event.Attributes().Get(key); ok {
				text = cmp.Or(value.Str(), text)
			}
		}
	}
	return text
}
