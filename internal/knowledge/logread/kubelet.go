package logread

import (
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// kubeletError is what the kubelet sends with status 200 when it cannot read a log, and what kubectl prints when it
// gets none.
var kubeletError = regex.New(`^(?:[Uu]nable to retrieve container logs for |` +
	`failed to get parse function: unsupported log format|` +
	`failed to [\w ]+ "[^"]*(?:/log/pods/|/docker/containers/|\\log\\+pods\\)|unexpected stream type "|` +
	`rpc error: code = \w+ desc = (?:an error occurred when try to find container|could not find container|` +
	`Error: No such container)|Error from server[^:]*: (?:(?:previous terminated )?container "[^"]+" in pod "|` +
	`Get "?https://\S+/containerLogs/))`)

// WithoutKubeletError returns a log without a last line that is not the program's, and whether there was one.
func WithoutKubeletError(log string) (own string, found bool) {
	trimmed := strings.TrimRight(log, "\r\n ")
	start := strings.LastIndexByte(trimmed, '\n') + 1
	if !kubeletError.MatchString(trimmed[start:]) {
		return log, false
	}
	return log[:start], true
}
