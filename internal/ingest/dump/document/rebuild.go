package document

import (
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rootspan/rootspan/internal/model/lines"
)

// lostIndentation recognises YAML that went through a web page: the fields of
// metadata stand no further right than the word itself.
func lostIndentation(source []lines.Line) bool {
	for i, line := range source[:len(source)-1] {
		text := line.Trimmed()
		if i < 2 && (text == "conditions:" || text == "containerStatuses:") && i+2 < len(source) {
			// In a status alone, the second field of a list's item stands no further right than its dash.
			first, second := source[i+1], source[i+2]
			key, _ := keyOf(second.Trimmed())
			return isItem(first.Trimmed()) && key != "" && second.Indent() <= first.Indent()
		}
		if text == "metadata:" {
			next := source[i+1]
			if line.Indent() != next.Indent() || strings.Contains(next.Text[:line.Indent()], "\t") {
				return false
			}
			key, _ := keyOf(next.Trimmed())
			_, known := fieldType(reflect.TypeFor[metav1.ObjectMeta](), key)
			return known
		}
	}
	return false
}

// anyObject is the shape that most custom resources share.
type anyObject struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
	Spec            map[string]any    `json:"spec"`
	Data            map[string]any    `json:"data"`
	StringData      map[string]any    `json:"stringData"`
	Status          struct {
		Conditions         []appsv1.DeploymentCondition `json:"conditions"`
		Phase              string                       `json:"phase"`
		State              string                       `json:"state"`
		Message            string                       `json:"message"`
		ErrorMessage       string                       `json:"errorMessage"`
		ObservedGeneration int64                        `json:"observedGeneration"`
	} `json:"status"`
}

var schemas = map[string]reflect.Type{
	"Pod": reflect.TypeFor[corev1.Pod](), "Service": reflect.TypeFor[corev1.Service](),
	"Node": reflect.TypeFor[corev1.Node](), "Namespace": reflect.TypeFor[corev1.Namespace](),
	"Event": reflect.TypeFor[corev1.Event](), "PersistentVolumeClaim": reflect.TypeFor[corev1.PersistentVolumeClaim](),
	"Deployment": reflect.TypeFor[appsv1.Deployment](), "ReplicaSet": reflect.TypeFor[appsv1.ReplicaSet](),
	"StatefulSet": reflect.TypeFor[appsv1.StatefulSet](), "DaemonSet": reflect.TypeFor[appsv1.DaemonSet](),
	"Job": reflect.TypeFor[batchv1.Job](), "CronJob": reflect.TypeFor[batchv1.CronJob](),
}

// level is a mapping or a list that is still open.
type level struct {
	schema reflect.Type
	fields map[string]any
	// A list is kept in its parent, under key.
	parent map[string]any
	key    string
}

// rebuilder puts each field where the kind's schema has room for it.
type rebuilder struct {
	open []level
	// last is where a wrapped line continues.
	last level
}

// rebuild reads an object whose indentation is lost.
func rebuild(source []lines.Line) map[string]any {
	schema := reflect.TypeFor[anyObject]()
	for _, line := range source {
		if key, kind := keyOf(line.Trimmed()); key == "kind" {
			if known, ok := schemas[kind]; ok {
				schema = known
			}
			break
		} else if key == "containerStatuses" {
			schema = schemas["Pod"]
		}
	}
	root := map[string]any{}
	r := rebuilder{open: []level{{schema: schema, fields: root}}}
	if first := source[0].Trimmed(); first == "conditions:" || first == "containerStatuses:" {
		r.add("status:")
	}
	for _, line := range source {
		r.add(line.Trimmed())
	}
	return root
}

func (r *rebuilder) add(text string) {
	if text == "" || text[0] == '#' || strings.HasPrefix(text, "f:") || strings.HasPrefix(text, "k:") {
		return
	}
	text, item := strings.CutPrefix(text, "- ")
	key, value := keyOf(text)
	if item && r.addScalarItem(key, text) {
		return
	}
	if at := r.place(key, value, item); at >= 0 {
		r.set(at, key, value)
		return
	}
	before, isText := r.last.parent[r.last.key].(string)
	if isText && (key == "" || r.last.key == "message") && len(before) < 4096 {
		r.last.parent[r.last.key] = strings.Trim(before+" "+text, `'" `)
	}
}

func (r *rebuilder) addScalarItem(key, text string) bool {
	top := r.open[len(r.open)-1]
	if top.fields != nil || key != "" && top.schema.Kind() == reflect.Struct {
		return false
	}
	list, _ := top.parent[top.key].([]any)
	top.parent[top.key] = append(list, strings.Trim(text, `'"`))
	return true
}

// place finds the innermost level that takes key. A free map takes any key
// that no level around it expects.
func (r *rebuilder) place(key, value string, item bool) int {
	top := len(r.open) - 1
	free := key != "" && r.open[top].fields != nil && r.open[top].schema.Kind() == reflect.Map
	if free && len(r.open[top].fields) == 0 && value != "" {
		return top
	}
	for at := top; at >= 0 && key != ""; at-- {
		l := r.open[at]
		field, known := fieldType(l.schema, key)
		_, taken := l.fields[key]
		if known && !taken && (l.fields == nil || !item) && (!nests(field) || mayNest(value)) {
			return at
		}
	}
	if free {
		return top
	}
	return -1
}

func (r *rebuilder) set(at int, key, value string) {
	r.open, r.last = r.open[:at+1], level{}
	into := r.open[at]
	if into.fields == nil {
		list, _ := into.parent[into.key].([]any)
		item := level{schema: into.schema, fields: map[string]any{}}
		into.parent[into.key] = append(list, item.fields)
		r.open, into = append(r.open, item), item
	}
	field, known := fieldType(into.schema, key)
	switch {
	case known && value == "" && field.Kind() == reflect.Slice:
		into.fields[key] = []any{}
		r.open = append(r.open, level{schema: field.Elem(), parent: into.fields, key: key})
	case known && value == "" && nests(field):
		nested := map[string]any{}
		into.fields[key] = nested
		r.open = append(r.open, level{schema: field, fields: nested})
	default:
		into.fields[key] = plainValue(value)
		r.last = level{parent: into.fields, key: key}
	}
}

func plainValue(text string) any {
	if strings.Trim(text, "|>-+") == "" {
		return ""
	}
	var node yaml.Node
	if yaml.Unmarshal([]byte(text), &node) != nil || len(node.Content) == 0 ||
		node.Content[0].Kind == yaml.MappingNode && text[0] != '{' {
		return strings.Trim(text, `'"`)
	}
	return new(converter).value(node.Content[0], 0)
}

// mayNest reports whether the text after a key can be that of a mapping or a list.
func mayNest(value string) bool {
	return value == "" || value == "{}" || value[0] == '[' || value == "null"
}

// nests reports whether a type is written as a block. Times and quantities
// are structs that write themselves as text.
func nests(t reflect.Type) bool {
	if t.Kind() == reflect.Struct {
		_, writesItself := reflect.PointerTo(t).MethodByName("MarshalJSON")
		return !writesItself
	}
	return t.Kind() == reflect.Map || t.Kind() == reflect.Slice
}

func fieldType(schema reflect.Type, key string) (reflect.Type, bool) {
	if schema.Kind() != reflect.Struct || key == "" {
		return nil, false
	}
	for field := range schema.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == key && field.Type.Kind() == reflect.Pointer {
			return field.Type.Elem(), true
		}
		if name == key {
			return field.Type, true
		}
		if name == "" && field.Anonymous {
			if inner, found := fieldType(field.Type, key); found {
				return inner, true
			}
		}
	}
	return nil, false
}
