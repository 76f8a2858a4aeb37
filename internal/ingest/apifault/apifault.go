// Package apifault says why a request to the API server failed, and what to do about it.
package apifault

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/rootspan/rootspan/internal/model/phrase"
)

// maxMessage keeps a proxy's error page from filling a report.
const maxMessage = 300

// Code returns the HTTP status that err stands for, or 0 where no answer came.
func Code(err error) int {
	if status := apierrors.APIStatus(nil); errors.As(err, &status) {
		return int(status.Status().Code)
	}
	return 0
}

// Transient reports whether err is an answer that asking again may change.
func Transient(err error) bool {
	return Code(err) == http.StatusTooManyRequests || Code(err) >= http.StatusInternalServerError
}

// Reason is err as a clause, with its HTTP status and without the request's URL.
func Reason(err error) string {
	if request := (*url.Error)(nil); errors.As(err, &request) {
		err = request.Err
	}
	text := strings.TrimRight(phrase.Clip(err.Error(), maxMessage), ". \n")
	switch code := Code(err); {
	case Stalled(err):
	case errors.Is(err, context.DeadlineExceeded):
		return "no answer came in time"
	case code != 0:
		return fmt.Sprintf("it answers %d %s (%s)", code, http.StatusText(code), text)
	}
	return text
}

// Advice is what to do about err. Errors of one sort get the same advice.
func Advice(err error) string {
	switch code := Code(err); {
	case code == http.StatusUnauthorized:
		return "The credentials are wrong or have expired; log in again, or renew the token."
	case code == http.StatusForbidden:
		return "See what this user may do: kubectl auth can-i --list"
	case code == http.StatusTooManyRequests:
		return "The API server, or a proxy before it, is throttling requests. Read fewer namespaces or kinds, " +
			"or see which priority level is full: " +
			"kubectl get --raw /debug/api_priority_and_fairness/dump_priority_levels"
	case code >= http.StatusInternalServerError:
		return "The API server, a service behind it or a proxy before it is failing. " +
			"Read their logs, and check its health: kubectl get --raw '/readyz?verbose'"
	case Stalled(err), errors.Is(err, context.DeadlineExceeded):
		return "The API server is overloaded, or a proxy before it holds the request. " +
			"Check its health: kubectl get --raw '/readyz?verbose'"
	}
	return "Check the API server's address, and any proxy or VPN on the way to it: kubectl cluster-info"
}

// Explain is Reason and Advice together.
func Explain(err error) string { return Reason(err) + ". " + Advice(err) }
