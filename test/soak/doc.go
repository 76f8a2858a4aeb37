// Package soak runs the collector's components for days of a virtual clock. `make soak` runs it.
package soak
