package fleet

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// CustomKinds is the number of CRDs.
const CustomKinds = 200

const (
	kindsPerGroup = 10
	// schemaFields makes a CRD about 40 KB, which is a middling one.
	schemaFields = 200
)

// Custom is an object of a kind that has no Go type here.
type Custom struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              map[string]any `json:"spec"`
	Status            map[string]any `json:"status"`
}

// CustomObjects is the number of objects of each custom kind.
func (f Fleet) CustomObjects() int { return max(1, f.Workloads()/3/CustomKinds) }

// CustomKind names custom kind number i. Its resource is the name in lower case, with an s.
func CustomKind(i int) schema.GroupVersionKind {
	return schema.GroupVersionKind{
		Group: fmt.Sprintf("g%d.example.com", i/kindsPerGroup), Version: "v1", Kind: fmt.Sprintf("Kind%dx", i),
	}
}

// Definition returns the CRD of custom kind number i.
func Definition(i int) *Custom {
	kind, fields := CustomKind(i), map[string]any{}
	plural := strings.ToLower(kind.Kind) + "s"
	for n := range schemaFields {
		description := strings.Repeat("What it is for. ", 10)
		fields[fmt.Sprint("field", n)] = map[string]any{"type": "string", "description": description}
	}
	return &Custom{
		ObjectMeta: meta("crd", "", plural+"."+kind.Group),
		Spec: map[string]any{
			"group": kind.Group, "scope": "Namespaced", "names": map[string]any{"kind": kind.Kind, "plural": plural},
			"versions": []any{map[string]any{
				"name": kind.Version, "served": true, "storage": true,
				"schema": map[string]any{"openAPIV3Schema": map[string]any{"type": "object", "properties": fields}},
			}},
		},
		Status: map[string]any{"conditions": []any{holds("Established")}},
	}
}

// CustomObject returns object number i of a custom kind, which is ready.
func (f Fleet) CustomObject(kind, i int) *Custom {
	c := &Custom{ObjectMeta: workloadMeta(CustomKind(kind).Kind, (i*CustomKinds+kind)*3%f.Workloads(), "")}
	c.Generation = 1
	c.Spec = map[string]any{
		"target": map[string]any{"name": c.Name, "port": 8080}, "interval": "30s", "mode": "Automatic",
		"rules": []any{map[string]any{"path": "/api", "weight": 90}, map[string]any{"path": "/beta", "weight": 10}},
	}
	c.Status = map[string]any{"observedGeneration": 1, "conditions": []any{holds("Synced"), holds("Ready")}}
	return c
}

func holds(condition string) map[string]any {
	return map[string]any{
		"type": condition, "status": "True", "reason": "ReconcileSucceeded", "message": "It is up to date",
		"lastTransitionTime": born,
	}
}
