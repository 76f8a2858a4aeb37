package slim_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rootspan/rootspan/internal/model/redact"
	"github.com/rootspan/rootspan/internal/model/slim"
)

func TestAConfigMapKeepsItsAddressesAndNoOtherValue(t *testing.T) {
	for name, c := range map[string]struct {
		key, value string
		want       []any
	}{
		"a host by its key":          {"DB_HOST", "orders-db", []any{redact.Mark("orders-db")}},
		"a URL with a password":      {"DSN", "postgres://shop:hunter2@db.shop.svc:5432/orders", []any{"db.shop.svc"}},
		"a list in a YAML file":      {"app.yaml", "etcd:\n  endpoints:\n    - meta-0:2379\n    - meta-1\ntype: etcd\n", []any{redact.Mark("meta-0"), redact.Mark("meta-1")}},
		"a list as far left":         {"app.yaml", "hosts:\n- search\nlevel: info\n", []any{redact.Mark("search")}},
		"an INI file":                {"app.ini", "[shards]\nprimary = cache-0.cache\npassword = cache-9\n", []any{"cache-0.cache"}},
		"a proxy's upstream":         {"site.conf", "location / {\n  proxy_pass http://web:8080;\n}\n", []any{redact.Mark("web")}},
		"a word under any key":       {"RECHNER", "stammdaten", []any{redact.Mark("stammdaten")}},
		"a password like a host":     {"DB_PASSWORD", "secret:1234", nil},
		"logins in a list":           {"app.yaml", "users:\n  - admin:12345\n  - guest:54321\n", nil},
		"a password with an at sign": {"users.conf", "app:p@ssw0rd.x", nil},
		"a login like an address":    {"LOGIN", "admin:12345", []any{redact.Mark("admin")}},
		"no address":                 {"LOG_LEVEL", "debug", nil},
	} {
		t.Run(name, func(t *testing.T) {
			object := map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": "c"}, "data": map[string]any{c.key: c.value}}
			got, _ := slim.New(nil).Listed(time.Time{}, object)[0].State.Get("addresses").Value().([]any)
			assert.Equal(t, c.want, got)
		})
	}
}
