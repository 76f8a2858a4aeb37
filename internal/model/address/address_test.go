package address_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rootspan/rootspan/internal/model/address"
)

func TestHostsAreKnownByTheirFormOrPlace(t *testing.T) {
	for text, want := range map[string][]string{
		"DB_HOST=db": {"db"},
		"URL=postgres://shop:$(PASSWORD)@db/orders":    {"db"},
		"URL=redis://:hunter@cache:6379/0":             {"cache:6379"},
		"Host=db;Port=5432;Username=shop":              {"db"},
		"Data Source=db;Initial Catalog=orders":        {"db"},
		"--brokers=bus-0.bus:9092,bus-1.bus:9092":      {"bus-0.bus:9092", "bus-1.bus:9092"},
		"until nc -z db 5432; do sleep 1; done":        {"db:5432"},
		"no answer from ledger.shop.svc.cluster.local": {"ledger.shop.svc.cluster.local"},
		"DB_NAME=db LOG_LEVEL=debug":                   nil,
	} {
		var sure []string
		for _, a := range address.In(text) {
			if a.Sure {
				sure = append(sure, strings.TrimSuffix(a.Host+":"+a.Port, ":"))
			}
		}
		assert.Equal(t, want, sure, text)
	}
}

func TestAWordThatNamesSomethingElseIsNotAssigned(t *testing.T) {
	for text, want := range map[string]bool{"STORE=mysql": true, "DB_CLIENT=mysql": false, "DB_USER=mysql": false} {
		assert.Equal(t, want, address.In(text)[0].Assigned, text)
	}
}

func FuzzIn(f *testing.F) {
	f.Add("URL=redis://:hunter@cache:6379/0,REDACTED~5~1F 80 _.- 9:")
	f.Fuzz(func(t *testing.T, text string) {
		for _, a := range address.In(text) {
			assert.Contains(t, text, a.Host)
		}
	})
}
