package redact_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/redact"
)

var anyMask = regexp.MustCompile(redact.Mask + `(?:~\d+~[0-9A-F]{2})?`)

// hidden checks that what stands between « and » is hidden and nothing else, also when it is screened again.
func hidden(t *testing.T, sample string, screen func(string) string) {
	t.Helper()
	raw, masked := forms(sample)
	once := screen(raw)
	assert.Equal(t, masked, anyMask.ReplaceAllString(once, redact.Mask))
	assert.Equal(t, once, screen(once), "screening twice")
}

var screenings = []struct{ path, value string }{
	{"spec.anything", "30s"},
	{"spec.anything", "512Mi"},
	{"spec.anything", "IfNotPresent"},
	{"spec.anything", "10.0.0.0/8"},
	{"spec.anything", "db.shop.svc:5432"},
	{"spec.anything", "registry.example.com/shop/api:1.4@sha256:0f3a9c1b7d2e"},
	{"spec.anything", "https://registry.example.com/v2/"},
	{"spec.anything", "2026-03-02T10:00:00Z"},
	{"spec.anything", "*/5 * * * *"},
	{"spec.anything", "/etc/app/config.yaml"},
	{"spec.anything", "arn:aws:iam::111122223333:role/app"},
	{"spec.storageClassName", "fast-ssd"},
	{"spec.vmSize", "Standard_D2s_v3"},
	{"spec.ref.kind", "MutatingWebhookConfiguration"},
	{`metadata.labels["example.com/shard"]`, "Blue7x"},
	{"spec.auth.secretRef.name", "db-login"},
	{"spec.password.valueFrom.secretKeyRef.key", "admin-password"},
	{"spec.auth.enabled", "true"},
	{"spec.token.ttl", "1h"},
	{"status.conditions[type=Ready].message", "dial tcp 10.0.0.1:443: i/o timeout"},

	{"spec.anything", "«swordfish»"},
	{"spec.anything", "«correct-horse-battery»"},
	{"spec.anything", "«correct horse battery»"},
	{"spec.anything", " «swordfish»/\n"},
	{"spec.anything", "«0b5a1c9e-52f1-4c0e-9d0a-7e1f3c2b4a6d»"},
	{"spec.anything", "«app:swordfish»"},
	{"spec.password", "«1234»"},
	{"spec.password", "«default»"},
	{"spec.password.value", "«30s»"},
	{"spec.secret", "«correct-horse»"},
	{"spec.credentials.prod", "«4711»"},
	{"spec.env[name=DB_PASSWORD_PROD].value", "«4711»"},
	{"spec.template.stringData.host", "«db.example.com»"},
	{`metadata.labels["example.com/password"]`, "«blue»"},
	{`metadata.annotations["checksum/secret"]`, "«0f3a9c1b7d2e4f6a8b0c»"},
	{"spec.url", "postgres://app:«p@ss/1»@db:5432/shop?sslmode=strict&password=«abc»"},
	{"spec.url", "https://«swordfish»@git.example.com/a.git"},
	{"spec.url", "https://hooks.example.com/in/«0b5a1c9e-52f1-4c0e-9d0a-7e1f3c2b4a6d»"},
	{"spec.dsn", "app:«abc»@tcp(db:3306)/shop"},
	{"spec.dsn", "Server=sql01,1433;Database=shop;Password=«a;b»"},
	{"spec.dsn", "host=db port=5432 password=«1234»"},
	{"data.conf", "port 6379\nrequirepass «1234»\nmaxmemory 1gb\nmotd «hello there»\n"},
	{"data.conf", "db:\n  host: orders\n  password:\n    value: «1234»\nport: 80\n"},
	{"data.conf", "«db:5432:shop:app:1234»\n«ann:swordfish»\n"},
	{"data.conf", `{ "port": 80, "auth": {"user": "«ann»", "pin": "«1234»"}, "flags": ["--token", "«abc»"] }`},
}

func TestAChangedValueIsShownOnlyWhereItIsKnownToBeHarmless(t *testing.T) {
	var r *redact.Redactor
	for _, c := range screenings {
		hidden(t, c.value, func(value string) string { return r.Value(redact.PlaceOf(redact.Shown, c.path), value) })
	}
}

func TestVariables(t *testing.T) {
	var r *redact.Redactor
	for name, sample := range map[string]string{
		"DB_PASSWORD_PROD":     "«swordfish»",
		"API_KEYS":             "«a,b»",
		"MY_SETTING":           "«swordfish»",
		"DOOR":                 "«739104»",
		"CLIENT_ID":            "«portal»",
		"DATABASE_URL":         "postgres://app:«b»@db/x",
		"JAVA_OPTS":            "-Xmx512m -XX:+UseG1GC -Ddb.host=orders -Ddb.password=«abc» -Dmotd=«hello»",
		"DB_PASSWORD":          "$(OTHER)",
		"ALLOW_EMPTY_PASSWORD": "yes",
		"TOKEN_URL":            "https://sso/token",
		"PGHOST":               "orders",
		"REDIS_HOST_PROD":      "cache-0.cache",
		"KAFKA_BROKERS":        "kafka-0.kafka:9092,kafka-1.kafka:9092",
		"PEERS":                "http://a:2380,http://b:2380",
		"UPSTREAM":             "api.$(NAMESPACE).svc:80",
		"WATCH_NAMESPACE":      "shop,billing",
		"WORKERS":              "12",
	} {
		hidden(t, sample, func(value string) string { return r.Variable(name, value) })
	}
}

func TestCommands(t *testing.T) {
	var r *redact.Redactor
	for _, sample := range []string{
		"redis-cli\t-h\tcache\t-a\t«1234»\t-p\t6379",
		"redis-server\t--requirepass\t«a b»\t--token=«c d»\t--password-stdin",
		"mysql\t-h\torders\t-p«1234»",
		"/manager\t--namespace=shop\t--leader-elect\t--secret-name\twebhook-cert\t«swordfish»",
		"/bin/sh\t-c\tnginx",
		"/bin/sh -ec pg_isready -h orders -U «appuser»",
		"node\t--max-old-space-size=4096\tserver.js",
		"sh\t-c\tuntil nc -z orders 5432; do echo «still waiting»; sleep 2; done",
		"sh\t-c\tPGPASSWORD=«1234» psql -h orders && echo '«swordfish»' | login",
		"sh\t-c\tcurl -fsS -u «ann:swordfish» http://api/health",
		"sh\t-c\tkubectl create secret generic db-login --from-literal=«url=swordfish»",
	} {
		hidden(t, sample, func(line string) string { return strings.Join(r.Command(strings.Split(line, "\t")), "\t") })
	}
	script := r.Command([]string{"python3", "-c", `import db; db.connect("postgres://app:abc@orders:5432/x", "swordfish")`})[2]
	assert.Equal(t, "REDACTED postgres://orders:5432", anyMask.ReplaceAllString(script, redact.Mask))
}

func TestAUsersPatternOutranksAHarmlessLook(t *testing.T) {
	r, err := redact.New([]string{`cust-\d+`, `\d\d`})
	require.NoError(t, err)
	assert.Equal(t, redact.Mark("cust-7.example.com"), r.Value(redact.PlaceOf(redact.Shown, "spec.host"), "cust-7.example.com"))
	assert.Equal(t, redact.Mark("a long password"), r.Text(redact.Mark("a long password")), "a mark is left whole")
}

func TestTextLeavesAMarkAndItsEdges(t *testing.T) {
	var r *redact.Redactor
	text := fmt.Sprintf(`{"password":%q,"token":%q}`, redact.Mark("swordfish/"), redact.Mark(" marlin\n"))
	assert.Equal(t, text, r.Text(text))
}

func TestAMarkConfirmsNoGuess(t *testing.T) {
	fits := map[string]int{}
	for pin := range 10000 {
		fits[redact.Mark(fmt.Sprintf("%04d", pin))]++
	}
	assert.Len(t, fits, 256)
	for mark, guesses := range fits {
		assert.Greater(t, guesses, 10, mark)
	}
}

func TestNumbersPublishNoTag(t *testing.T) {
	a, b := redact.Mark("swordfish"), redact.Mark("marlin/")
	assert.Equal(t, "(hidden value 1, 9 characters), (hidden value 2, 6 characters)/, (hidden value 1, 9 characters)", new(redact.Numbers).Replace(a+", "+b+", "+a))
}
