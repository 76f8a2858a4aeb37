package redact_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/redact"
)

// In each line, what stands between « and » must be masked, and nothing else.
var samples = []string{
	`Post "https://ecs.example.com/?AccessKeyId=«Kq7Zr2»&Action=List&RegionId=us-east-1&Signature=«FNK%2B6tg%3D»&SignatureMethod=HMAC-SHA1": dial tcp: i/o timeout`,
	`https://b.s3.example.com/k?X-Amz-Credential=«abc%2F2024»&X-Amz-Security-Token=«Fwo»&X-Amz-Signature=«9f3a»`,
	`https://a.blob.example.net/c?sv=2022\u0026sig=«abcd%3D»\u0026se=2026`,
	`https://maps.example.com/v1?key=«Zq81mXs7Ldp0»&q=1`,
	`postgres://orders:«m3/Rk@8wQz»@postgres.shop.svc:5432/orders`,
	`redis://:«hunter2»@cache:6379`,
	`https://«0f3a9c1b7d2e4f6a8b0c»@sentry.example.com/4`,
	`app:«s3cr3t»@tcp(db:3306)/shop`,
	`Server=sql01,1433;User Id=api;Password=«Zr4!uQe81-Ldp»;Encrypt=true`,
	`Driver={ODBC 18};Server=sql1;Uid=app;Pwd={«ab;cd}}Wren77»};Encrypt=yes`,
	`cannot open PWD={«a b}}}}c}}»};Server=sql1`,
	`Server=sql1; Password={«{a;b}}c»}`,
	`Server=sql1;Password="«ab;""cd»";Encrypt=yes`,
	`ALTER USER app PASSWORD '«it''s mine»'`,
	`ERR unknown command 'AUTH', with args beginning with: 'default' '«quartz-lily-88»' host=cache1`,
	"ERR unknown command `auth`, with args beginning with: `app`, `«swordfish»`, ",
	`ERR unknown command 'HELLO', with args beginning with: '3' 'AUTH' 'app' '«swordfish»' 'SETNAME' 'api'`,
	`ERR unknown command 'ACL', with args beginning with: 'SETUSER' 'app' 'on' '>«swordfish»'`,
	`ERR unknown command 'CONFIG', with args beginning with: 'SET' 'requirepass' '«swordfish»'`,
	`command: { name: 'auth', args: [ 'app', '«swordfish»' ] }`,
	`sent AUTH default «swordfish» to cache1`,
	`bad patch [{"op":"add","path":"/stringData/url","value":"«swordfish»"}]`,
	`bad patch [{"op":"add","value":"«swordfish»","path":"/spec/db/password"}]`,
	`AccountName=x;AccountKey=«abc+def/9==»;EndpointSuffix=core`,
	`host=db user=app password=«swordfish» sslmode=require`,
	"+ export PGPASSWORD=«Vq7rTz2m»\n+ DB_PASS='«two words»'",
	`-Djavax.net.ssl.trustStore=/app/trust.p12 -Djavax.net.ssl.trustStorePassword=«changeit» -Xmx1g`,
	`helm upgrade --set auth.adminPassword=«Gx4-wPq8» --wait`,
	`kubeadm join 10.0.0.1:6443 --token «abcdef.0123456789abcdef» --v=5`,
	`--client-id=portal --client-secret=«portal-secret»`,
	`{"user":"a","password":"«a\"b»","n":1}`,
	`msg="{\"apiKey\":\"«abc»\",\"host\":\"db\"}"`,
	`level=info token="«abc def»" user=x`,
	"auth:\n  password: «correct horse»\n  user: app",
	"privateKey: |\n  «abc»\n  «def»\nnext: 1",
	`Generated admin password: «swordfish»`,
	`map[password:«hunter2» user:app]`,
	`using token: «9f8a7b6c5d4e» for the call`,
	`Authorization: Bearer «abc»`,
	`"Authorization":["Basic «dXNlcjpwYXNz»"]`,
	`got «eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJ4In0.c2lnbmF0dXJl».`,
	`key «AKIAIOSFODNN7EXAMPLE» is not valid`,
	`https://hooks.slack.com/services/«T000/B000/XXXXXXXXXXXXXXXXXXXXXXXX»`,
	"-----BEGIN RSA PRIVATE KEY-----«\nMIIE\nabcd\n»-----END RSA PRIVATE KEY-----",
	`{"data":{"a":"«YQ==»","b":"«Yg==»"},"kind":"Secret"}`,
	`patch "{\"stringData\":{\"url\":\"«x»\"}}" failed`,
	"kind: Secret\ndata:\n  a: «YQ==»\ntype: Opaque",
	`[{"name":"DB_PASSWORD","value":"«x1»"},{"name":"DB_HOST","value":"db"}]`,
	"- name: API_TOKEN\n  value: «abc»\n",
	`curl -u admin:«pw» https://x; mysql -uroot -p«pw» shop; redis-cli -a «pw» ping`,
	`ALTER ROLE app PASSWORD '«pw»'`,

	`parse "postgres://app:«pa55#x»@db/x": invalid port ":«pa55»" after host`,
	"login «swordfish» refused\nDB_PASSWORD=«swordfish»\nswordfishing is no echo",
	`password=«orders» dial orders:5432 and orders-db`,
	"\x1b[31mpassword\x1b[0m=\x1b[32m«abc»\x1b[0m",
	`dsn=amqp%3A%2F%2Fapp%3A«abc»%40mq`,
	`jdbc:oracle:thin:app/«tiger»@db:1521/orcl`,
	`Command '['tool', '--password', '«abc»', '--host', 'db']' failed`,
	`&{map[data:map[a:«YQ==» b:«Yg==»] kind:Secret]}`,
	`{"value":"«abc»","name":"DB_PASSWORD"},{"value":"db","name":"DB_HOST"}`,
	`DB_PASSWORD_PROD=«abc» API_KEYS=«a,b» DB_PASSWORD_FILE=pw.txt`,
	`invalid value "«swordfish»" for flag -password: too short`,
	`echo «swordfish» | docker login --password-stdin; kubectl create secret generic db --from-literal=url=«marlin»`,
	"login as app with password «swordfish»\n> PRIVATE-TOKEN: «marlin»",
	`ann:$2y$«10$abcdefghijklmnopqrstuv»`,
	`password authentication failed for user "web2prod" at db1east:5432, not «s3cr3tw0rd»`,
	`request «xT4kQ9zLm2VbR7nWc5Hy8Jd» failed`,

	"password=«postgres»\nFATAL: role \"postgres\" does not exist",
	"connect(password=os.environ[\"DB_PASSWORD\"])\nKeyError: 'DB_PASSWORD'",
	`OAuth2AuthenticationException: bad token for X509Certificate in EC2RoleProvider with -Xmx1024m`,
	`undefined symbol: _ZN5boost6system15system_categoryEv`,
	`/go/pkg/mod/k8s.io/client-go@v0.28.0/tools/cache.go:132\nsigs.k8s.io/controller-runtime@v0.7.0/pkg`,
	`location / { proxy_pass backend; fastcgi_pass php:9000; }`,
	`required keys: ["username", "password", "host"]`,
	`usage: tool --password <password> --token TOKEN_FILE_OR_TOKEN`,
	`secret default-token-x7k2p not found; token expired after 3600s`,
	`secret "foo" not found`,
	`couldn't find key postgres-password in Secret ns/x`,
	`FATAL: password authentication failed for user "app"`,
	`Access denied for user 'app'@'10.0.0.3' (using password: YES)`,
	`failed to fetch token: Get "https://auth.example.com/token?scope=pull": dial tcp: i/o timeout`,
	`failed to fetch anonymous token: unexpected status: 401`,
	`failed to get token: serviceaccounts "x" not found`,
	`failed to refresh token: oauth2: cannot fetch token: 400 Bad Request`,
	`error reading secret "db-password": secrets "db-password" not found`,
	`NoCredentialProviders: no valid credentials: AccessDenied`,
	`open /run/secrets/token: no such file or directory`,
	`secretName: db-auth, secret=shop/db-tls tokenPath=/var/run/token existingSecret: Db9x`,
	`{"key":"node-role.kubernetes.io/master","secretKeyRef":{"key":"password","name":"db"}}`,
	`automountServiceAccountToken: false`,
	`DB_PASSWORD:  <set to the key 'password' in secret 'db'>  Optional: false`,
	`--password=$(DB_PASSWORD) --password-file=/etc/pw --token is required PWD=/app`,
	`oci://registry.example.com:5000/app@sha256:0f3a9c1b7d2e4f6a8b0c0f3a9c1b7d2e`,
	`ssh://git@git.example.com/x.git proxy_pass http://backend; mkdir -p /var/lib/mysql`,
	`Bearer token is missing; Basic authentication failed`,
	`{"data":{"mode":"fast"},"kind":"ConfigMap"}`,
}

func forms(sample string) (raw, masked string) {
	raw = strings.NewReplacer("«", "", "»", "").Replace(sample)
	for {
		before, rest, found := strings.Cut(sample, "«")
		masked += before
		if !found {
			return raw, masked
		}
		masked += redact.Mask
		_, sample, _ = strings.Cut(rest, "»")
	}
}

func TestText(t *testing.T) {
	var r *redact.Redactor
	for _, sample := range samples {
		raw, masked := forms(sample)
		assert.Equal(t, masked, r.Text(raw))
		assert.Equal(t, masked, r.Text(masked), "redacting twice")
	}
}

func TestUserPatterns(t *testing.T) {
	r, err := redact.New([]string{`acct-\d+`, `tenant (\w+)`})
	require.NoError(t, err)
	assert.Equal(t, "REDACTED of tenant REDACTED", r.Text("acct-42 of tenant blue"))

	_, err = redact.New([]string{`(`, `x*`})
	require.ErrorContains(t, err, `redaction pattern "("`)
	require.ErrorContains(t, err, `"x*" matches empty text`)
}

const cleanLine = `E0302 10:55:16.123456 1 reflector.go:138] failed to list *v1.Pod: Get "https://10.96.0.1:443/api/v1/pods?limit=500": dial tcp: i/o timeout`

func TestCleanTextIsNotCopied(t *testing.T) {
	var r *redact.Redactor
	assert.Zero(t, testing.AllocsPerRun(10, func() { r.Text(cleanLine) }))
}

func BenchmarkCleanText(b *testing.B) {
	var r *redact.Redactor
	b.SetBytes(int64(len(cleanLine)))
	for b.Loop() {
		r.Text(cleanLine)
	}
}

func BenchmarkEscapedText(b *testing.B) {
	var r *redact.Redactor
	text := strings.Repeat(`{"level":"error","msg":"Get \"https://10.96.0.1:443/api?labelSelector=app%3Dweb\": dial tcp: i/o timeout"}`+"\n", 100)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		r.Text(text)
	}
}
