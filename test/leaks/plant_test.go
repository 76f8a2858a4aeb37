package leaks

import (
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"strings"
)

type tree = map[string]any

// planter makes up credentials and the shapes in which they stand.
type planter struct {
	*rand.Rand
	// planted holds the shape that each credential was put in.
	planted map[string]string
}

func pick[T any](p *planter, choices ...T) T { return choices[p.IntN(len(choices))] }

func (p *planter) run(alphabet string, length int) string {
	run := make([]byte, length)
	for i := range run {
		run[i] = alphabet[p.IntN(len(alphabet))]
	}
	return string(run)
}

func (p *planter) word() string { return "fake" + p.run("bcdfghklmnrstvz", 6) }

// mixed is a credential that looks like one, and weak one that may be a plain word or a number.
func (p *planter) mixed() string { return "Fake" + p.run("23456789", 2) + p.run("bcdfghkmnrstvz", 6) }

func (p *planter) weak() string {
	return pick(p, p.mixed(), p.word(), "7"+p.run("0123456789", 10), p.word()+"-horse")
}

// fill puts a credential at each § of a shape, and a name for it at each ¶.
func (p *planter) fill(shape, credential string) string {
	name := pick(p, "password", "DB_PASSWORD", "DB_PASSWORD_PROD", "adminPassword", "client_secret", "API_KEYS", "apiKey", "auth_token", "db.passwd")
	shape = strings.ReplaceAll(shape, "¶", name)
	p.planted[credential] = shape
	return strings.ReplaceAll(shape, "§", credential)
}

// text is an error with a credential in it, escaped as programs pass errors on.
func (p *planter) text() string {
	var text string
	switch p.IntN(4) {
	case 0:
		text = p.fill(pick(p, "login as app with ¶ § failed", `invalid value "§" for flag --¶`, "the ¶ of app is not §", "Authorization: Custom §"), p.mixed())
	case 1:
		text = p.fill(pick(p, "postgres://app:§@db:5432/shop", "app:§@tcp(db:3306)/shop", "jdbc:oracle:thin:app/§@db:1521/orcl", "<¶>§</¶>",
			"['tool', '--¶', '§']", "[tool, --¶, §]", "mysql -uroot -p§", `{"value":"§","name":"¶"}`, `{Name:"¶", Value:"§"}`,
			"map[data:map[url:§] kind:Secret]", "CREATE USER app IDENTIFIED BY '§'", "map[¶:[§]]", "{User:app ¶:§ Port:1}"), p.weak())
	default:
		name := pick(p, `"¶"`, "'¶'", "¶", "[¶]", "\x1b[36m¶\x1b[0m")
		value := pick(p, `"§"`, "'§'", "b'§'", `["§"]`, `Some("§")`, `{"value": "§"}`, "\x1b[32m'§'\x1b[39m")
		pair := pick(p, name+pick(p, "=", " = ", ": ", ":", "=>", " => ")+value, "¶=§")
		text = p.fill(pick(p, "{user: app, "+pair+"}", "Config("+pair+")", pair+" was refused", pair+" (so § is wrong)"), p.weak())
	}
	for range p.IntN(3) {
		text = pick(p, func(s string) string { return `{"msg":` + encode(s) + "}" }, url.PathEscape, html.EscapeString, func(s string) string { return fmt.Sprintf("err=%q", s) })(text)
	}
	return "fatal: cannot start: " + text
}

func encode(value any) string {
	data, _ := json.Marshal(value) // only strings, lists and maps get here
	return string(data)
}

// field returns a function that gives a field's value, of one shape, with a new credential each time.
func (p *planter) field() func() any {
	shape := pick(p, `{"¶": "§"}`, `{"¶": {"value": "§"}}`, `{"¶": ["§"]}`, `{"credentials": {"prod": "§"}}`, `["--¶", "§"]`, `["--¶=§"]`,
		`{"kind": "Secret", "data": {"host": "§"}}`, `{"stringData": {"name": "§"}}`, `[{"name": "¶", "value": "§"}]`, `[{"key": "¶", "value": "§"}]`,
		`"port 6379\nrequirepass §\n"`, `"db:\n  ¶: §\n"`, `"{\"¶\": \"§\"}"`, `"amqp://app:§@mq/"`, `"host=db ¶=§"`, `"db:5432:shop:app:§\n"`,
		`[{"op": "add", "path": "/spec/¶", "value": "§.example.com"}]`, `[{"field": "¶", "newValue": "§"}]`,
		`{"apiKeys": [{"key": "§"}]}`, `"§"`, `{"tokens": {"§": "ann"}}`, `{"note": "use § here"}`, `{"pin": 0}`)
	credential := p.weak
	if shape == `"§"` || strings.Contains(shape, `"tokens"`) {
		credential = p.mixed // A rule may read a plain word there, so the object's state keeps it.
	} else if shape == `{"pin": 0}` {
		shape, credential = `{"pin": §}`, func() string { return "7" + p.run("0123456789", 8) }
	}
	shape = p.fill(shape, "§")
	delete(p.planted, "§")
	return func() (value any) {
		_ = json.Unmarshal([]byte(p.fill(shape, credential())), &value) // the shapes are JSON
		return value
	}
}

func (p *planter) container() tree {
	unnamed := func() string { return pick(p, p.mixed(), p.word(), p.word()+"-horse") }
	return tree{
		"name": "app", "image": "example.com/app:1",
		"livenessProbe": tree{"exec": tree{"command": []any{"sh", "-c", p.fill(pick(p, "redis-cli -a § ping", "check §"), p.weak())}}},
		"env": []any{
			tree{"name": pick(p, "DB_PASSWORD_PROD", "API_KEYS", "TOKEN_2"), "value": p.fill("§", p.weak())},
			tree{"name": pick(p, "MY_SETTING", "LICENSE", "DB_USER"), "value": p.fill("§", p.weak())},
			tree{"name": "OPTS", "value": p.fill(pick(p, "-Xmx1g -D¶=§", "redis://:§@cache:6379", "Server=db;¶=§", `{"¶":"§"}`), p.weak())},
		},
		"command": pick(p,
			func() []any {
				return []any{"tool", "--admin-password", p.fill("§", p.weak()), p.fill("§", unnamed())}
			},
			func() []any { return []any{"tool", p.fill(pick(p, "--motd=§", "-p§", "--¶=§"), unnamed())} },
			func() []any {
				return []any{"sh", "-c", p.fill(pick(p, "echo § | login", "¶=§ tool", "redis-cli -a § ping", "add_user app '§'", "cat <<E\n§\nE"), p.weak())}
			})(),
	}
}
