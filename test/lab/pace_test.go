package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheNodeIsBusyByItsLatestInterval(t *testing.T) {
	for uptimes, busy := range map[string]bool{
		"100.0 190.0\r\n104.0 190.5\r\n": true,
		"100.0 1.0\r\n104.0 5.0\r\n":     false,
	} {
		var p pace
		p.follow(strings.NewReader(uptimes), 2)
		assert.Equal(t, busy, p.busy.Load(), uptimes)
	}
}
