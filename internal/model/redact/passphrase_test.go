package redact_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rootspan/rootspan/internal/model/redact"
)

func TestAnUnquotedPassphraseIsHiddenWhole(t *testing.T) {
	var builtIn *redact.Redactor
	for text, want := range map[string]string{
		"password=correct horse battery":                     "password=REDACTED",
		"user=app password=correct horse 9 host=db\nready":   "user=app password=REDACTED host=db\nready",
		"login failed: password: swordfish tango lima\r\n":   "login failed: password: REDACTED\r\n",
		"password=hunter2 failed: connection refused":        "password=REDACTED failed: connection refused",
		"password=hunter2 was refused":                       "password=REDACTED was refused",
		"cannot read password: permission denied":            "cannot read password: permission denied",
		"cannot read password: context deadline exceeded":    "cannot read password: context deadline exceeded",
		"cannot read password: open /run/secrets/db: absent": "cannot read password: open /run/secrets/db: absent",
	} {
		assert.Equal(t, want, builtIn.Text(text))
	}
}
